package run

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"paddock/app/cli/agents"
	"paddock/app/cli/internal/card"
	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/progress"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/internal/terminal"
	"paddock/app/cli/projectsetup"
	"paddock/backend/api"
)

func runCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "run AGENT [FOLDER[:rw|:ro|:copy]...] [-- ARGS...]", Short: "Attach to an agent's sandbox for a folder, creating it if need be",
		Long: "Attach to the sandbox that runs AGENT (claude, codex, gemini, opencode, shell, or one of your own) on FOLDER, " +
			"creating it if need be.\n" +
			"Ctrl-] detaches and leaves the agent running. Without a terminal, the agent runs once and ends with this command.",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: c.CompleteAgent,
	}
	request, yes := flags.Sandbox(c, cmd), flags.Yes(cmd)
	flags.OnServer(c, cmd)
	cmd.Flags().StringVar(&request.Name, "name", "", "the `NAME` of a new sandbox; by default its folder's")
	detach := cmd.Flags().BoolP("detach", "d", false, "start the agent, with its ARGS, and return")
	kinds := agents.BringFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, extra := cmd.Context(), []string{}
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, extra = args[:dash], args[dash:]
		}
		if len(args) == 0 {
			return exit.Usagef("name the agent before --")
		}
		if err := agents.Check(ctx, c, args[0]); err != nil {
			return err
		}
		if request.Agent = args[0]; *detach && request.Agent == api.ShellAgent && len(extra) > 0 {
			return exit.Usagef("-d starts an agent, and a shell is none; run the command with `paddock exec`")
		}
		if err := kinds.Check(request.Agent); err != nil {
			return err
		}
		sandbox, err := sandboxFor(ctx, c, *request, args[1:], *yes)
		// With arguments or a pipe it runs once. An agent that the person has talked to is theirs to stop.
		once := (len(extra) > 0 || !inTerminal(c)) && !*detach
		if err == nil && request.Ephemeral != nil && *request.Ephemeral {
			defer func() {
				if once {
					endEphemeral(ctx, c, sandbox.Name)
				}
			}()
		}
		if err == nil {
			err = agents.Bring(ctx, c, sandbox.Name, request.Agent, *kinds)
		}
		if err == nil {
			describe.WarnBrowser(c, sandbox)
			err = projectsetup.ReadyForAgent(ctx, c, sandbox, *yes)
		}
		if err != nil {
			return exit.NeverRan(err)
		}
		if *detach {
			return startDetached(ctx, c, sandbox, extra)
		}
		if inTerminal(c) && (len(extra) == 0 || hasFreeTerminal(ctx, c, sandbox)) {
			detached, err := attach(ctx, c, sandbox.Name, api.Attach{Args: extra, Restart: true})
			once = once && !detached
			return err
		}
		return runOnce(ctx, c, sandbox.Name, extra)
	}
	return cmd
}

// runOnce runs an agent that ends with this command.
func runOnce(ctx context.Context, c *session.Session, name string, args []string) error {
	command := api.Command{Agent: true, Argv: args, Stdin: true}
	if !inTerminal(c) {
		defer progress.AnnounceApprovals(ctx, c, name)()
		return execute(ctx, c, name, command, false)
	}
	command.TTY = new(terminal.Size())
	process, err := c.Exec(ctx, name, command)
	if err != nil {
		return exit.NeverRan(err)
	}
	defer progress.AnnouncePause(ctx, c, name)()
	defer c.Out.Status.Yield(agentIsSilent)()
	screen := card.Over(ctx, c, name)
	defer screen.Close()
	return exit.PassOn(terminal.Join(process, true, screen, screen, screen))
}

// hasFreeTerminal reports whether an agent with arguments can run in the terminal that outlives this command.
func hasFreeTerminal(ctx context.Context, c *session.Session, sandbox api.Sandbox) bool {
	if sandbox.Agent == api.ShellAgent {
		return false
	}
	terminals, _ := c.Terminals(ctx, sandbox.Name) // the run reports a failure
	if slices.ContainsFunc(terminals, func(t api.Terminal) bool { return t.ID == api.AgentTerminal && !t.Ended }) {
		c.Out.Note("Its agent is running already, so this is a second one, which ends with this command.")
		return false
	}
	return true
}

func startDetached(ctx context.Context, c *session.Session, sandbox api.Sandbox, args []string) (err error) {
	if sandbox.Agent != api.ShellAgent {
		if sandbox, err = c.StartAgent(ctx, sandbox.Name, args); err != nil {
			return exit.NeverRan(err)
		}
	}
	return c.Out.Result(sandbox, "%s is running. Join it with `paddock attach %[1]s`.", sandbox.Name)
}
