package history

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/patharg"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/internal/terminal"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func diffCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "diff NAME [PATH...]", Short: "Show those changes line by line", Args: cobra.MinimumNArgs(1), ValidArgsFunction: c.CompleteSandbox,
	}
	asked := scopeFlags(c, cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		turn, err := asked.open(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		sandbox := asked.sandbox
		paths, err := patharg.Files(sandbox, args[1:])
		if err != nil {
			return err
		}
		shown, err := diffsOf(cmd.Context(), c, sandbox, api.DiffScope{Since: turn.Since, Until: turn.Until, Paths: paths})
		if err != nil {
			return err
		}
		if shown.More > 0 {
			defer c.Out.Note("%d more files have changed. Name them to see them.", shown.More)
		}
		if len(shown.Diffs) == 0 && len(paths) > 0 {
			c.Out.Note("Nothing has changed there. `paddock changes %s` lists what has.", sandbox.Name)
		}
		if c.Out.JSON {
			return c.Out.PrintJSON(shown.Diffs)
		}
		diffs, folded := foldIgnored(shown.Diffs, *asked.ignored || namesPaths(paths), func(diff api.Diff) api.Change { return diff.Change })
		if folded != "" {
			defer c.Out.Note("%s", folded)
		}
		out := bufio.NewWriter(c.Out.Stdout)
		for _, diff := range diffs {
			path := strings.TrimPrefix(patharg.Shown(sandbox, diff.Folder, diff.Path), "/")
			printDiff(out, path, diff, terminal.TakesColour(c.Out.Stdout))
		}
		return out.Flush()
	}
	return cmd
}

// printDiff writes the unified format. But for tabs and line ends, what could steer a terminal is shown as an escape.
func printDiff(out io.Writer, path string, diff api.Diff, colour bool) {
	path = visible.Text(path)
	before, after := "a/"+path, "b/"+path
	fmt.Fprintln(out, "diff", before, after)
	if diff.OldMode != diff.NewMode && diff.OldMode != "" && diff.NewMode != "" {
		fmt.Fprintf(out, "old mode %s\nnew mode %s\n", diff.OldMode, diff.NewMode)
	}
	if remark := changeRemark(diff.Change); remark != "" {
		fmt.Fprintf(out, "(%s)\n", visible.Text(remark))
	}
	if diff.Note != "" {
		fmt.Fprintf(out, "(%s) %s\n", diff.Change.Change, diff.Note)
	}
	switch diff.Change.Change {
	case api.Added:
		before = "/dev/null"
	case api.Deleted:
		after = "/dev/null"
	}
	if len(diff.Hunks) > 0 {
		fmt.Fprintf(out, "--- %s\n+++ %s\n", before, after)
	}
	marks := map[api.LineKind]string{api.LineSame: " %s\n", api.LineAdded: "+%s\n", api.LineRemoved: "-%s\n"}
	if colour {
		marks[api.LineAdded], marks[api.LineRemoved] = "\x1b[32m+%s\x1b[m\n", "\x1b[31m-%s\x1b[m\n"
	}
	for _, hunk := range diff.Hunks {
		from := extent(hunk, func(l api.DiffLine) int { return l.Old })
		to := extent(hunk, func(l api.DiffLine) int { return l.New })
		fmt.Fprintf(out, "@@ -%s +%s @@\n", from, to)
		for _, line := range hunk.Lines {
			text := strings.TrimSuffix(line.Text, "\r")
			cells := strings.Split(text, "\t")
			for i, cell := range cells {
				cells[i] = visible.Text(cell)
			}
			fmt.Fprintf(out, marks[line.Kind], strings.Join(cells, "\t")+line.Text[len(text):])
			if line.NoNewline {
				fmt.Fprintln(out, `\ No newline at end of file`)
			}
		}
	}
}

// extent is one side's first line and count.
func extent(hunk api.Hunk, number func(api.DiffLine) int) string {
	first, count := 0, 0
	for _, line := range slices.Backward(hunk.Lines) {
		if number(line) > 0 {
			first, count = number(line), count+1
		}
	}
	return fmt.Sprintf("%d,%d", first, count)
}

// diffsOf shows what changesOf lists, line by line.
func diffsOf(ctx context.Context, c *session.Session, sandbox api.Sandbox, scope api.DiffScope) (shown api.Diffs, err error) {
	if scope.Since != "" || !hasCopy(sandbox) {
		return c.Diffs(ctx, sandbox.Name, scope)
	}
	if shown.Diffs = []api.Diff{}; hasLive(sandbox) {
		if shown, err = c.Diffs(ctx, sandbox.Name, scope); err != nil {
			return shown, err
		}
		shown.Diffs = slices.DeleteFunc(shown.Diffs, func(diff api.Diff) bool { return isCopy(sandbox, diff.Folder) })
	}
	pending, err := c.Pending(ctx, sandbox.Name)
	if err != nil {
		return shown, err
	}
	for _, facts := range pending.Copies {
		if facts.Problem != "" {
			c.Out.Note("%s", visible.Text(facts.Problem))
		}
	}
	waiting, err := c.PendingDiffs(ctx, sandbox.Name, reviewed(among(pending.Changes, scope.Paths)))
	return api.Diffs{Diffs: append(shown.Diffs, waiting.Diffs...), More: shown.More + waiting.More}, err
}
