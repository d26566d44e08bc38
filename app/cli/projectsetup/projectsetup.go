package projectsetup

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func projectSetupCommand(c *session.Session) *cobra.Command {
	steer := func(action api.SetupAction, short string, then func(context.Context, api.Sandbox) error) *cobra.Command {
		return &cobra.Command{Use: string(action) + " NAME", Short: short, Args: cobra.ExactArgs(1), ValidArgsFunction: c.CompleteSandbox,
			RunE: func(cmd *cobra.Command, args []string) error {
				sandbox, err := c.SteerSetup(cmd.Context(), args[0], action)
				if err != nil {
					return err
				}
				return then(cmd.Context(), sandbox)
			}}
	}
	return flags.Parent("project-setup", "See, retry or skip the command that --setup gave a sandbox", setupLogCommand(c),
		steer(api.RetrySetup, "Run it again", func(ctx context.Context, sandbox api.Sandbox) error {
			return ReportOnceDone(ctx, c, sandbox, Sentence)
		}),
		steer(api.CancelSetup, "End it, with all that it has started", func(_ context.Context, sandbox api.Sandbox) error {
			return c.Out.Result(sandbox, "%s", Sentence(sandbox))
		}),
		steer(api.SkipSetup, "Let the agent start although it is not done", func(_ context.Context, sandbox api.Sandbox) error {
			return c.Out.Result(sandbox, "An agent can now start in %s.", sandbox.Name)
		}),
		suggestCommand(c))
}

func setupLogCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "log NAME", Short: "Print the output of its latest run", Args: cobra.ExactArgs(1), ValidArgsFunction: c.CompleteSandbox,
	}
	follow := cmd.Flags().BoolP("follow", "f", false, "go on until it ends, and fail if it does")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, printer := cmd.Context(), setupPrinter{out: c.Out, to: c.Out.Stdout}
		if c.Out.JSON {
			printer.to = io.Discard
		}
		sandbox, err := printer.catchUp(ctx, c.Client, args[0])
		if err == nil && *follow {
			sandbox, err = followSetup(ctx, c, sandbox, &printer)
		}
		if err != nil {
			return err
		}
		if c.Out.JSON {
			log, err := c.SetupLog(ctx, sandbox.Name, 0)
			if err != nil {
				return err
			}
			if err := c.Out.PrintJSON(map[string]any{"setup": sandbox.Setup, "log": log.Log + log.Partial, "cut": log.Cut}); err != nil {
				return err
			}
		}
		if *follow {
			return setupFailure(c, sandbox)
		}
		c.Out.Note("%s", Sentence(sandbox))
		return nil
	}
	return cmd
}

// Sentence says how a sandbox's set-up stands.
func Sentence(sandbox api.Sandbox) string {
	subject := "The set-up of " + sandbox.Name
	switch setup := sandbox.Setup; {
	case setup == nil:
		return sandbox.Name + " has no set-up command."
	case setup.State == api.SetupWaiting && sandbox.State != api.Running:
		return subject + " runs at its next start."
	case setup.Pending():
		return subject + " is running."
	case setup.State == api.SetupFailed:
		return subject + " failed. " + visible.Text(setup.Reason)
	}
	return subject + " is done."
}

// Note tells of a set-up that is not done, unless the person has chosen to do without.
func Note(c *session.Session, sandbox api.Sandbox) {
	if setup := sandbox.Setup; setup != nil && setup.State != api.SetupDone && !setup.Skipped && !c.Out.JSON {
		c.Out.Note("%s See `%s project-setup log %s`.", Sentence(sandbox), c.Paddock(), sandbox.Name)
	}
}

func setupFailure(c *session.Session, sandbox api.Sandbox) error {
	if sandbox.Setup == nil || sandbox.Setup.State != api.SetupFailed {
		return nil
	}
	return api.Errorf(api.CodeConflict, "The set-up of %s, `%.200s`, failed. %s", sandbox.Name, sandbox.Setup.Command, sandbox.Setup.Reason).
		Then("The sandbox is kept, and can be used. Try again with `%s project-setup retry %s`, "+
			"or change the command with `%[1]s set %[2]s --setup COMMAND`.", c.Paddock(), sandbox.Name)
}
