package history

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/patharg"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

// needIDs keeps an unset shell variable from turning a command into another.
func needIDs(cmd *cobra.Command, names ...string) error {
	for _, flag := range names {
		if given := cmd.Flags().Lookup(flag); given.Changed && given.Value.String() == "" {
			return exit.Usagef("--%s needs a checkpoint's id.", flag)
		}
	}
	return nil
}

func checkpointCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "checkpoint NAME", Short: "Take a checkpoint of a sandbox's folders, and print its id",
		Args: cobra.ExactArgs(1), ValidArgsFunction: c.CompleteSandbox,
	}
	label := cmd.Flags().StringP("label", "m", "", "a `NOTE` to know it by")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		taken, err := c.TakeCheckpoint(cmd.Context(), args[0], *label)
		if err != nil {
			return err
		}
		return c.Out.Result(taken, "%s", taken.ID)
	}
	return cmd
}

var checkpointTitles = map[api.CheckpointKind]string{
	api.AtStart: "sandbox started", api.AtStop: "sandbox stopped", api.AtTurnStart: "turn started", api.AtTurnEnd: "turn ended",
	api.BeforeStep: "your saves", api.AfterStep: "after", api.OnDemand: "on demand",
	api.BeforeUndo: "before undo", api.AfterUndo: "after undo", api.BeforeApply: "before apply",
}

func title(checkpoint api.Checkpoint) string {
	switch {
	case checkpoint.Label != "":
		return checkpointTitles[checkpoint.Kind] + ": " + checkpoint.Label
	case checkpoint.Kind == api.AfterStep:
		return "after a command"
	}
	return checkpointTitles[checkpoint.Kind]
}

func mention(checkpoint api.Checkpoint) string {
	return visible.Text(fmt.Sprintf("checkpoint %s (%s, %.80s)", checkpoint.ID, checkpoint.Time.Local().Format("Jan 2 15:04"),
		title(checkpoint)))
}

func checkpointsCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "checkpoints NAME [FILE]", Short: "List the checkpoints of a sandbox's folders, or the versions of one file, newest first",
		Args: cobra.RangeArgs(1, 2), ValidArgsFunction: c.CompleteSandbox,
	}
	all := cmd.Flags().Bool("all", false, "list each one; by default, the newest 50, and a run of your saves as one")
	budget := cmd.Flags().String("budget", "", "the `SIZE` to which each folder's checkpoints are pruned")
	forget := cmd.Flags().String("delete", "", "delete the checkpoint with this `ID`, even one that is pinned")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, name := cmd.Context(), args[0]
		if err := needIDs(cmd, "delete"); err != nil {
			return err
		}
		if *budget != "" {
			bytes, err := quantity.Bytes(*budget)
			if err != nil || bytes < 1<<20 {
				return exit.Usagef("--budget takes a size of 1 MB or more, such as 5g, and not %q.", *budget)
			}
			if err := c.SetBudget(ctx, name, api.SetBudget{Budget: bytes}); err != nil {
				return err
			}
		}
		if *forget != "" {
			if err := c.DeleteCheckpoint(ctx, name, *forget); err != nil {
				return err
			}
		}
		if len(args) > 1 {
			return listVersions(ctx, c, name, args[1], *all || c.Out.JSON)
		}
		return listCheckpoints(ctx, c, name, *all || c.Out.JSON)
	}
	return cmd
}

const checkpointsShown = 50

func listCheckpoints(ctx context.Context, c *session.Session, name string, all bool) error {
	list, err := c.Checkpoints(ctx, name)
	if err != nil {
		return err
	}
	shown := list
	if !all {
		shown = api.FoldCheckpoints(list)
		shown = shown[:min(len(shown), checkpointsShown)]
	}
	header := []string{"ID", "TAKEN", "SANDBOX", "FILES", "CHANGED", "WHEN"}
	err = output.List(c.Out, shown, "No checkpoints.", header, func(at api.Checkpoint) []string {
		when := fmt.Sprintf("%.70s", title(at))
		if at.Pinned {
			when += " (pinned: a mass deletion followed)"
		} else if at.Folded > 0 {
			when += fmt.Sprintf(" (the last of %d)", at.Folded+1)
		}
		return []string{at.ID, at.Time.Local().Format(time.DateTime), at.Sandbox, strconv.Itoa(at.Files), strconv.Itoa(at.Changed), when}
	})
	if err != nil || c.Out.JSON {
		return err
	}
	if len(shown) < len(list) {
		c.Out.Note("Add --all to list all %d, or a file's path to list its versions.", len(list))
	}
	return noteProtection(ctx, c, name)
}

func listVersions(ctx context.Context, c *session.Session, name, path string, all bool) error {
	sandbox, err := c.Sandbox(ctx, name)
	if err != nil {
		return err
	}
	files, err := patharg.Files(sandbox, []string{path})
	if err != nil {
		return err
	}
	versions, err := c.Versions(ctx, sandbox.Name, files[0])
	if err != nil {
		return err
	}
	if !all && len(versions) > checkpointsShown {
		defer c.Out.Note("Add --all to list all %d.", len(versions))
		versions = versions[:checkpointsShown]
	}
	header := []string{"ID", "TAKEN", "SIZE", "FILE", "WHEN"}
	err = output.List(c.Out, versions, "No checkpoint holds a file at that path.", header, func(version api.FileVersion) []string {
		at, file := version.Checkpoint, patharg.Shown(sandbox, version.Folder, files[0].Path)
		return []string{at.ID, at.Time.Local().Format(time.DateTime), quantity.Size(version.Size), file, fmt.Sprintf("%.70s", title(at))}
	})
	if err == nil && len(versions) > 0 && !c.Out.JSON {
		c.Out.Note("To bring one back: %s undo %s --to ID %s", c.Paddock(), sandbox.Name, visible.Text(path))
	}
	return err
}

func noteProtection(ctx context.Context, c *session.Session, name string) error {
	const shown = 10
	folders, err := c.Protection(ctx, name)
	for _, folder := range folders {
		c.Out.Note("\n%s: %s used of %s", visible.Text(folder.Folder), quantity.Size(folder.Used), quantity.Size(folder.Budget))
		var left []string
		for _, file := range folder.Unprotected[:min(len(folder.Unprotected), shown)] {
			left = append(left, fmt.Sprintf("%s (%s)", visible.Text(file.Path), file.Reason))
		}
		if more := len(folder.Unprotected) + folder.More - shown; more > 0 {
			left = append(left, fmt.Sprintf("and %d more", more))
		}
		if len(left) > 0 {
			c.Out.Note("Not protected: %s", strings.Join(left, ", "))
		}
	}
	if sandbox, err := c.Sandbox(ctx, name); err == nil {
		describe.WarnUnprotected(c.Out, sandbox)
	}
	return err
}
