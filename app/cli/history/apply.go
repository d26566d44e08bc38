package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/patharg"
	"paddock/app/cli/internal/progress"
	"paddock/app/cli/internal/session"
	"paddock/app/cli/internal/terminal"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

const maxCommitsShown = 20

// applyRun is one run of the apply command.
type applyRun struct {
	*session.Session
	sandbox api.Sandbox
	// With dropIgnored, dropped are the changes that are given up.
	dropIgnored                       bool
	dropped                           []api.PendingChange
	yes, diff, dryRun, files, commits bool
	unfold, asEdits                   bool
}

func applyCommand(c *session.Session) *cobra.Command {
	a := &applyRun{Session: c}
	cmd := &cobra.Command{
		Use: "apply NAME [PATH...]", Short: "Bring a copy's changes home, and its commits as a branch",
		Args: cobra.MinimumNArgs(1), ValidArgsFunction: c.CompleteSandbox,
		Long: "Lists what waits in a sandbox's copies, asks, and brings home exactly what it listed. A file that you have changed too\n" +
			"is merged, or else stays with the agent's version beside it. Commits, stashes, tags and staged content come home as\n" +
			"branches and tags; with a PATH, only if you add --commits. What is committed comes in the branch alone, for `git merge`.\n" +
			"It takes a checkpoint first, so it can be undone.",
	}
	cmd.Flags().BoolVar(&a.diff, "diff", false, "show the changes line by line before asking")
	cmd.Flags().BoolVar(&a.files, "files", false, "only the files")
	cmd.Flags().BoolVar(&a.commits, "commits", false, "only the commits, and the files that you name")
	cmd.Flags().BoolVar(&a.dropIgnored, "drop-ignored", false, "give up the changes that git ignores, such as a build, rather than bring them")
	cmd.Flags().BoolVarP(&a.dryRun, "dry-run", "n", false, "only list what it would bring")
	yes, ignored := flags.Yes(cmd), ignoredFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		a.yes, a.unfold, a.asEdits = *yes, *ignored || len(args) > 1, a.files || len(args) > 1
		if a.sandbox, err = c.Sandbox(cmd.Context(), args[0]); err != nil {
			return err
		}
		if !hasCopy(a.sandbox) {
			return api.Errorf(api.CodeConflict, "The sandbox %s has no copy, so there is nothing to apply.", a.sandbox.Name).
				Then("What it does in a live folder is there already: see `%s changes %s`.", c.Paddock(), a.sandbox.Name)
		}
		pending, err := a.choose(cmd.Context(), args[1:])
		if err != nil {
			return err
		}
		return a.run(cmd.Context(), pending)
	}
	return cmd
}

func (a *applyRun) choose(ctx context.Context, names []string) (api.Pending, error) {
	paths, err := patharg.Files(a.sandbox, names)
	if err != nil {
		return api.Pending{}, err
	}
	pending, err := a.Pending(ctx, a.sandbox.Name)
	if err != nil {
		return pending, err
	}
	return a.narrow(pending, paths, names)
}

// narrow keeps what the flags and the paths ask for. names are the paths as they were typed.
func (a *applyRun) narrow(pending api.Pending, paths []api.FileRef, names []string) (api.Pending, error) {
	for i, path := range paths {
		if len(among(pending.Changes, []api.FileRef{path})) == 0 && path.Path != "." {
			return pending, errNotPending(a.sandbox, names[i])
		}
	}
	if pending.Changes = among(pending.Changes, paths); a.dropIgnored {
		a.dropped = slices.DeleteFunc(slices.Clone(pending.Changes), func(change api.PendingChange) bool { return !change.Ignored })
		pending.Changes = slices.DeleteFunc(pending.Changes, func(change api.PendingChange) bool { return change.Ignored })
	}
	if a.commits && !a.files && len(paths) == 0 {
		pending.Changes = []api.PendingChange{}
	}
	if !a.commits && (a.files || len(paths) > 0) {
		pending.Commits = []api.PendingCommits{}
	}
	return pending, nil
}

func (a *applyRun) run(ctx context.Context, pending api.Pending) error {
	if a.dryRun && a.Out.JSON {
		return a.Out.PrintJSON(pending)
	}
	out := a.Out.Stderr
	if a.dryRun {
		out = a.Out.Stdout
	}
	if a.diff {
		listed, _ := foldIgnored(pending.Changes, a.unfold, foldable) // the list that follows says so
		shown, err := a.PendingDiffs(ctx, a.sandbox.Name, reviewed(listed))
		if err != nil {
			return err
		}
		for _, diff := range shown.Diffs {
			printDiff(out, patharg.Shown(a.sandbox, diff.Folder, diff.Path), diff, terminal.TakesColour(out))
		}
		if shown.More > 0 {
			a.Out.Note("%s did not fit. Name them to see them.", output.Counted(shown.More, "more file"))
		}
	}
	a.printPending(out, pending)
	a.printDropped(out)
	request := api.Apply{Files: reviewed(pending.Changes), Drop: reviewed(a.dropped), SkipCommitted: !a.asEdits}
	for _, branch := range pending.Commits {
		request.Commits = append(request.Commits, api.ReviewedCommits{Folder: branch.Folder, Tip: branch.Tip})
	}
	var incomplete error
	for _, facts := range pending.Copies {
		if facts.Problem != "" {
			incomplete = cmp.Or(incomplete, error(&api.Error{Code: api.CodeUnavailable, Message: visible.Text(facts.Problem)}))
		}
	}
	switch empty := len(request.Files)+len(request.Commits)+len(request.Drop) == 0; {
	case a.dryRun && !empty, empty && incomplete != nil:
		return incomplete
	case empty:
		return a.Out.Result(api.Applied{Files: []api.AppliedFile{}, Branches: []api.PendingCommits{}}, "There is nothing to apply.")
	}
	if err := a.ask(ctx); err != nil {
		return err
	}
	stop := progress.ShowTransfers(ctx, a.Session, a.sandbox.Name)
	applied, err := a.Apply(ctx, a.sandbox.Name, request)
	if stop(); err != nil {
		return err
	}
	if err := a.printOutcome(applied); err != nil {
		return err
	}
	return incomplete
}

func (a *applyRun) printPending(out io.Writer, pending api.Pending) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, branch := range pending.Commits {
		how := map[bool]string{false: "As the new", true: "Onto the"}[branch.MovesOn]
		fmt.Fprintf(table, "%s %s, from %s:\n", how, visible.Text(shownRef(a.sandbox, branch)), visible.Text(branch.Source))
		if branch.Refusal != "" {
			fmt.Fprintf(table, "  (refused: %s)\n", visible.Text(branch.Refusal))
		}
		for _, commit := range branch.Commits[:min(len(branch.Commits), maxCommitsShown)] {
			fmt.Fprintf(table, "  %.8s\t%s\n", visible.Text(commit.ID), visible.Text(commit.Subject))
		}
		if more := len(branch.Commits) - maxCommitsShown; more > 0 {
			fmt.Fprintf(table, "  and %d more\n", more)
		}
	}
	if len(pending.Changes) > 0 && len(pending.Commits) > 0 && !a.asEdits {
		fmt.Fprintln(table, "Into your folder, but for those that come with the commits:")
	} else if len(pending.Changes) > 0 {
		fmt.Fprintln(table, "Into your folder:")
	}
	// What needs the person's eye comes last, next to the question.
	changes, folded := foldIgnored(slices.Clone(pending.Changes), a.unfold, foldable)
	slices.SortStableFunc(changes, func(a, b api.PendingChange) int { return min(len(pendingNote(a)), 1) - min(len(pendingNote(b)), 1) })
	for _, change := range changes {
		line := patharg.Shown(a.sandbox, change.Folder, change.Path)
		if remark := pendingNote(change); remark != "" {
			line += " (" + remark + ")"
		}
		fmt.Fprintf(table, "  %s\t%s\n", visible.Text(string(change.Change.Change)), visible.Text(line))
	}
	if table.Flush(); folded != "" {
		fmt.Fprintln(out, folded, "They are applied too.")
	}
}

// printDropped counts them by the folder at the top, or names those that lie there.
func (a *applyRun) printDropped(out io.Writer) {
	counts := map[string]int{}
	for _, change := range a.dropped {
		top, _, _ := strings.Cut(change.Path, "/")
		counts[patharg.Shown(a.sandbox, change.Folder, top)]++
	}
	if len(counts) > 0 {
		fmt.Fprintln(out, "To give up, since git ignores them:")
	}
	for _, top := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(out, "  %s in %s\n", output.Counted(counts[top], "change"), visible.Text(top))
	}
}

func (a *applyRun) ask(ctx context.Context) error {
	if a.yes {
		return nil
	}
	if !a.In.Interactive {
		return errors.New("nothing was applied, since there is no terminal to ask in. Add --yes to go ahead")
	}
	agreed, err := a.In.Confirm(ctx, "Apply?")
	if err == nil && !agreed {
		err = errors.New("nothing was applied")
	}
	return err
}

// printOutcome fails if any of the work did not come home.
func (a *applyRun) printOutcome(applied api.Applied) error {
	done, refused, summary := 0, 0, ""
	inBranch := map[string]int{}
	for _, file := range applied.Files {
		switch path := visible.Text(patharg.Shown(a.sandbox, file.Folder, file.Path)); {
		case file.Refusal != "":
			refused++
			a.Out.Note("Refused %s: %s", path, visible.Text(file.Refusal))
		case file.Waits:
			summary += fmt.Sprintf("%s has edits beyond its last commit. Apply again once you have merged %s.\n", path, visible.Text(file.InBranch))
		case file.InBranch != "":
			inBranch[file.InBranch]++
		case file.Merged:
			summary, done = summary+fmt.Sprintf("Merged your edits and the agent's in %s.\n", path), done+1
		case file.Kept:
			summary += fmt.Sprintf("Kept %s, which you changed and the agent deleted.\n", path)
		case file.SavedAs != "":
			summary += fmt.Sprintf("Kept both of %s: the agent's is %s.\n", path, visible.Text(file.SavedAs))
			fallthrough
		default:
			done++
		}
	}
	for _, branch := range applied.Branches {
		if branch.Refusal != "" {
			refused++
			a.Out.Note("Refused the commits up to %.8s: %s", branch.Tip, visible.Text(branch.Refusal))
		} else {
			summary += fmt.Sprintf(map[bool]string{false: "Made the %s, with %s.\n", true: "Moved the %s on by %s.\n"}[branch.MovesOn],
				visible.Text(shownRef(a.sandbox, branch)), output.Counted(len(branch.Commits), "commit"))
		}
		if branch.OldTip != "" {
			summary += fmt.Sprintf("The agent has rewritten its history, so its last tip is kept as %s.\n", visible.Text(branch.OldTip))
		}
	}
	for _, branch := range slices.Sorted(maps.Keys(inBranch)) {
		summary += fmt.Sprintf("To get %s: git merge %s\n", output.Counted(inBranch[branch], "committed change"), visible.Text(branch))
	}
	if applied.Dropped > 0 {
		summary += fmt.Sprintf("Gave up %s that git ignores.\n", output.Counted(applied.Dropped, "change"))
	}
	if summary += fmt.Sprintf("Applied %s to your files.", output.Counted(done, "change")); done > 0 {
		summary += fmt.Sprintf("\nTo take that back: %s undo %s --since %s", a.Paddock(), a.sandbox.Name, applied.Before)
	}
	if err := a.Out.Result(applied, "%s", summary); err != nil || refused == 0 {
		return err
	}
	return fmt.Errorf("%s could not be applied", output.Counted(refused, "change"))
}
