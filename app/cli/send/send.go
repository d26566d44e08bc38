package send

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/patharg"
	"paddock/app/cli/internal/progress"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

// Shares reports whether a sandbox has a folder as it is asked for.
func Shares(c *session.Session, sandbox api.Sandbox, asked api.Folder) bool {
	return slices.ContainsFunc(sandbox.Folders, func(folder api.Folder) bool {
		return folder.Own() == asked.Own() && (folder.Sent != "") == (c.IsRemote() && !asked.OnServer)
	})
}

func sendCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "send NAME [FOLDER...]", Short: "Send your edits and commits to a sandbox's copies", Args: cobra.MinimumNArgs(1),
		ValidArgsFunction: c.CompleteSandbox,
		Long: "Sends what has changed in your folders since they were sent. A file that the agent has changed too stays as it has it,\n" +
			"and apply then merges the two. The new commits of your branch arrive as computer/BRANCH, and BRANCH moves on if it can.\n" +
			"A task gets only the commits of its base, ready for a merge or a rebase.",
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		folders, err := patharg.Folders(args[1:])
		if err != nil {
			return err
		}
		sandbox, err := c.Sandbox(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		results, err := sendEdits(cmd.Context(), c, sandbox.Name, folders)
		if err != nil {
			return err
		}
		if len(results) == 0 {
			return errNoneSent(sandbox)
		}
		var lines []string
		for _, sent := range results {
			lines = append(lines, describeEdits(sent))
		}
		return c.Out.Result(results, "%s", strings.Join(lines, "\n"))
	}
	return cmd
}

func errNoneSent(sandbox api.Sandbox) error {
	for _, folder := range sandbox.Folders {
		if folder.Sent != "" {
			return api.Errorf(api.CodeConflict, "%s was sent from %s, and only that device can send its edits.", folder.Path, folder.From).
				Then("Send them from there.")
		}
	}
	return api.Errorf(api.CodeConflict, "The sandbox %s has no copy of a folder of this computer's.", sandbox.Name).
		Then("A live folder needs no sending. Give it a copy with `share`.")
}

func sendEdits(ctx context.Context, c *session.Session, sandbox string, folders []api.Folder) ([]api.EditsSent, error) {
	var request api.SendEdits
	for _, folder := range folders {
		request.Folders = append(request.Folders, folder.Path)
	}
	stop := progress.ShowTransfers(ctx, c, sandbox)
	results, err := c.SendEdits(ctx, sandbox, request)
	stop()
	for _, sent := range results {
		for _, kept := range sent.Kept {
			c.Out.Note("Not sent, %s: %s", visible.Text(kept.Path), visible.Text(kept.Reason))
		}
	}
	return results, err
}

func describeEdits(sent api.EditsSent) string {
	var what []string
	if sent.Changed > 0 {
		what = append(what, output.Counted(sent.Changed, "edit"))
	}
	if sent.Branch != "" {
		what = append(what, output.Counted(sent.Commits, "new commit")+" of "+visible.Text(sent.Branch))
	}
	if len(what) == 0 {
		return "Nothing new was sent of " + visible.Text(sent.Folder) + "."
	}
	return fmt.Sprintf("Sent %s in %s (%s).", strings.Join(what, " and "), visible.Text(sent.Folder), quantity.Size(sent.Bytes))
}

// CatchUp sends the edits in those of the folders that a sandbox on a remote has already. It goes on without those that cannot be sent.
func CatchUp(ctx context.Context, c *session.Session, sandbox api.Sandbox, folders []api.Folder) {
	folders = slices.DeleteFunc(slices.Clone(folders), func(folder api.Folder) bool {
		return !c.IsRemote() || folder.OnServer || !Shares(c, sandbox, folder)
	})
	if len(folders) == 0 {
		return
	}
	results, err := sendEdits(ctx, c, sandbox.Name, folders)
	if err != nil && ctx.Err() == nil {
		c.Out.Note("No edits were sent. %s", visible.Text(err.Error()))
	}
	for _, sent := range results {
		if sent.Changed+sent.Commits > 0 {
			c.Out.Note("%s", describeEdits(sent))
		}
	}
}
