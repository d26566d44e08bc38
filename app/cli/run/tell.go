package run

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func tellCommand(c *session.Session) *cobra.Command {
	var drop bool
	cmd := &cobra.Command{
		Use: "tell NAME TEXT", Short: "Give a sandbox's agent its next prompt",
		Long: "Give a sandbox's agent its next prompt, in the same conversation, once it can take one. It starts the sandbox and the agent " +
			"if need be, and does not wait for them.\nA TEXT of - reads standard input. Put -- before one that begins with a dash.",
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: c.CompleteSandbox,
	}
	cmd.Flags().BoolVar(&drop, "clear", false, "drop the prompts that wait; it then needs no TEXT")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx, name := cmd.Context(), args[0]
		if len(args) == 1 && !drop {
			return exit.Usagef("give the prompt after the name, in quotes, or - to read it from standard input")
		}
		if len(args) == 2 && args[1] == "-" {
			text, err := c.In.Text(ctx, api.MaxPrompt)
			if err != nil {
				return err
			}
			args[1] = string(text)
		}
		var sandbox api.Sandbox
		if drop {
			if sandbox, err = c.ClearPrompts(ctx, name); err != nil {
				return err
			}
		}
		if len(args) == 1 {
			return c.Out.Result(sandbox, "No prompt waits for %s.", sandbox.Name)
		}
		if sandbox, err = c.Tell(ctx, name, args[1]); err != nil {
			return err
		}
		return reportQueued(c, sandbox)
	}
	return cmd
}

func retryCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{
		Use: "retry NAME", Short: "Have a sandbox's agent try again what has failed", Args: cobra.ExactArgs(1),
		ValidArgsFunction: c.CompleteSandbox,
		RunE: func(cmd *cobra.Command, args []string) error {
			sandbox, err := c.RetryAgent(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return reportQueued(c, sandbox)
		},
	}
}

func reportQueued(c *session.Session, sandbox api.Sandbox) error {
	queued := 1
	switch status := sandbox.AgentStatus; {
	case sandbox.State == api.Paused:
		c.Out.Note("The prompt waits, since %s is paused. %s", sandbox.Name, visible.Text(sandbox.Reason))
	case status.Unfinished() && status.Queued > 0:
		c.Out.Note("The prompt waits. %s Try again with `paddock retry %s`.", visible.Text(status.Reason), sandbox.Name)
	case status != nil:
		queued = max(1, status.Queued)
	}
	return c.Out.Result(sandbox, "%s has %s in its queue. Wait for the result with `paddock wait %[1]s`.",
		sandbox.Name, output.Counted(queued, "prompt"))
}
