package run

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/agents"
	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/progress"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/internal/terminal"
	"paddock/app/cli/projectsetup"
	"paddock/backend/agent"
	"paddock/backend/api"
)

func runCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "run AGENT [FOLDER[:rw|:ro|:copy]...] [-- ARGS...]", Short: "Attach to an agent's sandbox for a folder, creating it if need be",
		Long: "Attach to the sandbox that runs AGENT (claude, codex, gemini, opencode, shell, or one of your own) on FOLDER, " +
			"creating it if need be.\n" +
			"Ctrl-] detaches and leaves the agent running. With ARGS, or without a terminal, the agent runs once and ends with this command.",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: c.CompleteAgent,
	}
	request, yes := flags.Sandbox(c, cmd), flags.Yes(cmd)
	flags.OnServer(c, cmd)
	cmd.Flags().StringVar(&request.Name, "name", "", "the `NAME` of a new sandbox; by default its folder's")
	kinds := agents.BringFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, extra := cmd.Context(), []string{}
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, extra = args[:dash], args[dash:]
		}
		if len(args) == 0 {
			return exit.Usagef("name the agent before --")
		}
		if _, unknown := agent.Find(args[0]); unknown != nil { // only the service knows the person's own
			if err := agents.Check(ctx, c, args[0]); err != nil {
				return err
			}
		}
		request.Agent = args[0]
		if err := kinds.Check(request.Agent); err != nil {
			return err
		}
		sandbox, err := sandboxFor(ctx, c, *request, args[1:], *yes)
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
		interactive := c.In.Interactive && terminal.Is(c.Out.Stdout)
		if len(extra) == 0 && interactive {
			return attach(ctx, c, sandbox.Name)
		}
		defer progress.AnnounceApprovals(ctx, c, sandbox.Name, !interactive)()
		return execute(ctx, c, sandbox.Name, api.Command{Agent: true, Argv: extra, Stdin: true}, interactive)
	}
	return cmd
}
