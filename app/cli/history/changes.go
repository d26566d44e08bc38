package history

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/patharg"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func changesCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "changes NAME", Short: "List the files that have changed in a sandbox's folders", Args: cobra.ExactArgs(1),
		ValidArgsFunction: c.CompleteSandbox,
	}
	asked := scopeFlags(c, cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		turn, err := asked.open(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		sandbox := asked.sandbox
		changes, err := changesOf(cmd.Context(), c, sandbox, turn)
		if err != nil {
			return err
		}
		changes, folded := foldIgnored(changes, *asked.ignored || c.Out.JSON, foldable)
		if folded != "" {
			defer c.Out.Note("%s", folded)
		}
		if folded != "" && len(changes) == 0 {
			return nil
		}
		return output.List(c.Out, changes, "Nothing has changed.", []string{"CHANGE", "PATH", "NOTE"}, func(change api.PendingChange) []string {
			return []string{string(change.Change.Change), patharg.Shown(sandbox, change.Folder, change.Path), pendingNote(change)}
		})
	}
	return cmd
}

// changeRemark says who made a change unless the sandbox alone did, or what it did to a repository.
func changeRemark(change api.Change) string {
	switch change.By {
	case api.ByYou:
		return "your save"
	case api.ByBoth:
		return "you saved it too, and undo keeps your version"
	}
	return change.Refs
}

// changesOf lists what has changed between two checkpoints, or since one.
// With none, that is the last turn's work in live folders, and all that waits in copies.
func changesOf(ctx context.Context, c *session.Session, sandbox api.Sandbox, turn api.Turn) ([]api.PendingChange, error) {
	changes, copies := []api.PendingChange{}, turn.Since == "" && hasCopy(sandbox)
	if !copies || hasLive(sandbox) {
		listed, err := c.Changes(ctx, sandbox.Name, turn.Since, turn.Until)
		if err != nil {
			return nil, err
		}
		if describe.WarnUnprotected(c.Out, sandbox); listed.Since != nil && turn.Number == 0 && !c.Out.JSON {
			c.Out.Note("Since %s:", mention(*listed.Since))
		}
		for _, change := range listed.Changes {
			if !copies || !isCopy(sandbox, change.Folder) {
				changes = append(changes, api.PendingChange{Change: change})
			}
		}
	}
	if !copies {
		return changes, nil
	}
	pending, err := c.Pending(ctx, sandbox.Name)
	for _, facts := range pending.Copies {
		noteCopy(c.Out, facts)
	}
	for _, branch := range pending.Commits {
		c.Out.Note("Not yet applied: %s, with %s, for the %s.", visible.Text(branch.Source), output.Counted(len(branch.Commits), "commit"),
			visible.Text(shownRef(sandbox, branch)))
	}
	return append(changes, pending.Changes...), err
}

func noteCopy(out *output.Printer, facts api.CopyFacts) {
	const shown = 10
	if facts.Problem != "" {
		out.Note("%s", visible.Text(facts.Problem))
	}
	if out.JSON {
		return
	}
	out.Note("%s is a copy: its changes are those that are not applied. %s", visible.Text(facts.Folder),
		visible.Text(strings.Join(facts.Notes, " ")))
	var left []string
	for _, file := range facts.NotSent[:min(len(facts.NotSent), shown)] {
		left = append(left, visible.Text(file.Path+" ("+string(file.Reason)+")"))
	}
	if len(facts.NotSent) > shown {
		left = append(left, "and more")
	}
	if len(left) > 0 {
		out.Note("Not sent: %s", strings.Join(left, ", "))
	}
}
