package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/text/visible"
)

const sinceHelp = "a checkpoint's `ID`; by default, the start of the last turn that changed a file, and in a copy all that is not applied"

func (c *cli) changesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "changes NAME", Short: "List the files that have changed in a sandbox's folders", Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeName}
	since, ignored := cmd.Flags().String("since", "", sinceHelp), ignoredFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := needIDs(cmd, "since"); err != nil {
			return err
		}
		sandbox, err := c.Sandbox(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		changes, err := c.changesOf(cmd.Context(), sandbox, *since)
		if err != nil {
			return err
		}
		changes, folded := foldIgnored(changes, *ignored || c.json, foldable)
		if folded != "" {
			defer note("%s", folded)
		}
		if folded != "" && len(changes) == 0 {
			return nil
		}
		return printList(c, changes, "Nothing has changed.", []string{"CHANGE", "PATH", "NOTE"}, func(change api.PendingChange) []string {
			return []string{string(change.Change.Change), shownPath(sandbox, change.Folder, change.Path), pendingNote(change)}
		})
	}
	return cmd
}

func (c *cli) diffCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "diff NAME [PATH...]", Short: "Show those changes line by line", Args: cobra.MinimumNArgs(1), ValidArgsFunction: c.completeName}
	since, ignored := cmd.Flags().String("since", "", sinceHelp), ignoredFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := needIDs(cmd, "since"); err != nil {
			return err
		}
		sandbox, err := c.Sandbox(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		paths, err := fileRefs(sandbox, args[1:])
		if err != nil {
			return err
		}
		shown, err := c.diffsOf(cmd.Context(), sandbox, api.DiffScope{Since: *since, Paths: paths})
		if err != nil {
			return err
		}
		if shown.More > 0 {
			defer note("%d more files have changed. Name them to see them.", shown.More)
		}
		if len(shown.Diffs) == 0 && len(paths) > 0 {
			note("Nothing has changed there. `paddock changes %s` lists what has.", sandbox.Name)
		}
		if c.json {
			return printJSON(shown.Diffs)
		}
		diffs, folded := foldIgnored(shown.Diffs, *ignored || namesPaths(paths), func(diff api.Diff) api.Change { return diff.Change })
		if folded != "" {
			defer note("%s", folded)
		}
		out := bufio.NewWriter(os.Stdout)
		for _, diff := range diffs {
			printDiff(out, strings.TrimPrefix(shownPath(sandbox, diff.Folder, diff.Path), "/"), diff, isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "")
		}
		return out.Flush()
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
		fmt.Fprintf(out, "@@ -%s +%s @@\n", extent(hunk, func(l api.DiffLine) int { return l.Old }), extent(hunk, func(l api.DiffLine) int { return l.New }))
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
