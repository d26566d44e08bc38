package sandboxes

import (
	"context"

	"github.com/spf13/cobra"

	"paddock/app/cli/agents"
	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/patharg"
	"paddock/app/cli/internal/progress"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/projectsetup"
	"paddock/backend/api"
)

func createCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{Use: "create NAME [FOLDER[:rw|:ro|:copy]...]", Short: "Create and start a sandbox", Args: cobra.MinimumNArgs(1)}
	request := flags.Sandbox(c, cmd)
	flags.OnServer(c, cmd)
	cmd.Flags().StringVar(&request.Agent, "agent", "",
		"the `AGENT` of its Agent tab: claude, codex, gemini, opencode, one of your own, or shell (the default)")
	kinds := agents.BringFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		request.Name = args[0]
		if err := kinds.Check(request.Agent); err != nil {
			return err
		}
		if request.Folders, err = patharg.ToShare(c, args[1:]); err != nil {
			return err
		}
		sandbox, err := Create(cmd.Context(), c, *request)
		if err == nil {
			err = agents.Bring(cmd.Context(), c, sandbox.Name, request.Agent, *kinds)
		}
		if err != nil {
			return err
		}
		return projectsetup.ReportOnceDone(cmd.Context(), c, sandbox, func(sandbox api.Sandbox) string {
			return sandbox.Name + " is running in " + sandbox.Workdir + describe.Browser(sandbox) + describe.Lifetime(sandbox)
		})
	}
	return cmd
}

// Create makes a sandbox, showing its image's download, and says what does not hold.
func Create(ctx context.Context, c *session.Session, request api.CreateSandbox) (api.Sandbox, error) {
	if err := projectsetup.Choose(ctx, c, &request); err != nil {
		return api.Sandbox{}, err
	}
	if request.Devcontainer != nil { // its build may want a host
		defer progress.AnnounceApprovals(ctx, c, request.Name)()
	}
	stop := progress.ShowDownload(ctx, c, request.Name)
	sandbox, err := c.Create(ctx, request)
	stop()
	if err != nil {
		return sandbox, err
	}
	noteSent(c, api.Sandbox{}, sandbox)
	NoteCopied(c, request.Folders, sandbox)
	describe.NoteShares(c.Out, api.Sandbox{}, sandbox)
	describe.WarnUnprotected(c.Out, sandbox)
	describe.NoteContainers(c.Out, sandbox)
	describe.NoteToolchains(c.Out, sandbox)
	if sandbox.Isolation == api.Host {
		c.Out.Note("Not isolated: an approved command can do all that you can.")
	} else {
		warnUncapped(c.Out, api.ChangeCaps{CPUs: request.CPUs, Memory: request.Memory, Pids: request.Pids, Disk: request.Disk}, sandbox)
	}
	return sandbox, nil
}
