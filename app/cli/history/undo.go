package history

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/patharg"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// undoRun is one run of the undo command.
type undoRun struct {
	*session.Session
	sandbox                api.Sandbox
	scope                  api.UndoScope
	yes, overwrite, dryRun bool
	unfold                 bool
}

func undoCommand(c *session.Session) *cobra.Command {
	u := &undoRun{Session: c}
	cmd := &cobra.Command{
		Use: "undo NAME [PATH...]", Short: "Revert the last turn, or go back to a checkpoint", Args: cobra.MinimumNArgs(1),
		ValidArgsFunction: c.CompleteSandbox,
		Long: "Reverts what changed during the last turn, and keeps what you have changed since. It lists the files first,\n" +
			"and takes a checkpoint, so it can itself be undone. A .git that still has its history is restored only when you name it.\n" +
			"The status is 1 if anything stays as the sandbox left it: a conflict, what cannot be undone, or branches, tags and stashes.",
	}
	cmd.Flags().StringVar(&u.scope.To, "to", "", "put everything back as it was at the checkpoint with this `ID`, your own changes too")
	cmd.Flags().StringVar(&u.scope.Since, "since", "", "revert every turn after the checkpoint with this `ID`")
	cmd.Flags().BoolVar(&u.overwrite, "overwrite", false, "also revert the files that you have changed since")
	cmd.Flags().BoolVarP(&u.dryRun, "dry-run", "n", false, "only list what it would touch")
	yes, ignored := flags.Yes(cmd), ignoredFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := needIDs(cmd, "to", "since"); err != nil {
			return err
		}
		if u.yes = *yes; u.scope.To != "" && u.scope.Since != "" {
			return exit.Usagef("Give either --to or --since.")
		}
		if u.sandbox, err = c.Sandbox(cmd.Context(), args[0]); err != nil {
			return err
		}
		if u.scope.Paths, err = patharg.Files(u.sandbox, args[1:]); err != nil {
			return err
		}
		u.unfold = *ignored || namesPaths(u.scope.Paths)
		return u.run(cmd.Context())
	}
	return cmd
}

func (u *undoRun) run(ctx context.Context) error {
	plan, err := u.PlanUndo(ctx, u.sandbox.Name, u.scope)
	switch {
	case err != nil:
		return err
	case u.dryRun && u.Out.JSON:
		return u.Out.PrintJSON(plan)
	case u.dryRun:
		u.printPlan(u.Out.Stdout, plan)
		return nil
	}
	u.printPlan(u.Out.Stderr, plan)
	if count(plan.Steps, api.UndoReady)+count(plan.Steps, api.UndoConflict) == 0 {
		return u.conclude(api.Undone{Done: []api.UndoStep{}, Kept: plan.Steps}, nothingToUndo(plan))
	}
	request, err := u.decide(ctx, plan)
	if err != nil {
		return err
	}
	undone, err := u.Undo(ctx, u.sandbox.Name, request)
	if err != nil {
		return err
	}
	return u.printOutcome(plan, undone)
}

func nothingToUndo(plan api.UndoPlan) string {
	switch {
	case slices.ContainsFunc(plan.Steps, api.UndoStep.Matters):
		return "Nothing was undone."
	case len(plan.Steps) > 0:
		return "There is nothing else to undo."
	}
	return "There is nothing to undo."
}

func count(steps []api.UndoStep, status api.UndoStatus) (found int) {
	for _, step := range steps {
		if step.Status == status {
			found++
		}
	}
	return found
}

func (u *undoRun) path(step api.UndoStep) string {
	return visible.Text(patharg.Shown(u.sandbox, step.Folder, step.Path))
}

// row is a step's path and, for a .git, what has happened in it.
func (u *undoRun) row(step api.UndoStep) string {
	if step.Refs == "" {
		return u.path(step)
	}
	return fmt.Sprintf("%s (since then: %s)", u.path(step), visible.Text(step.Refs))
}

func (u *undoRun) printPlan(out io.Writer, plan api.UndoPlan) {
	if plan.Since != nil && len(plan.Steps) > 0 {
		fmt.Fprintf(out, "Back to %s:\n", mention(*plan.Since))
	}
	steps, folded := foldIgnored(plan.Steps, u.unfold, func(step api.UndoStep) api.Change {
		change := api.Change{Path: step.Path, Risky: step.Risky, Ignored: step.Ignored && step.Status == api.UndoReady}
		if step.Action == api.UndoDelete {
			change.Change = api.Deleted
		}
		return change
	})
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	// What needs the person's eye comes last, next to the question.
	for _, status := range []api.UndoStatus{api.UndoReady, api.UndoOptional, api.UndoBlocked, api.UndoConflict} {
		for _, step := range steps {
			switch {
			case step.Status != status:
			case status == api.UndoReady:
				fmt.Fprintf(table, "  %s\t%s\n", step.Action, u.row(step))
			case status == api.UndoOptional:
				fmt.Fprintf(table, "  keep\t%s: Name it to undo commits and branches too.\n", u.row(step))
			case status == api.UndoBlocked:
				fmt.Fprintf(table, "  cannot\t%s: %s\n", u.path(step), visible.Text(step.Reason))
			default:
				fmt.Fprintf(table, "  conflict\t%s: %s\n", u.row(step), step.Reason)
			}
		}
	}
	if table.Flush(); folded != "" {
		fmt.Fprintln(out, folded, "They are undone too.")
	}
	for _, text := range plan.Notes {
		fmt.Fprintln(out, visible.Text(text))
	}
}

// decide asks what the flags leave open. A conflict is kept unless the person says otherwise.
func (u *undoRun) decide(ctx context.Context, plan api.UndoPlan) (api.Undo, error) {
	request := api.Undo{Plan: plan.ID}
	if u.overwrite {
		request.Overwrite = []api.FileRef{{Path: "."}}
	}
	if u.yes {
		return request, nil
	}
	if !u.In.Interactive {
		return request, errors.New("nothing was undone, since there is no terminal to ask in. Add --yes to go ahead")
	}
	for _, step := range plan.Steps {
		if step.Status != api.UndoConflict || u.overwrite {
			continue
		}
		verb := strings.ToUpper(string(step.Action[:1])) + string(step.Action[1:])
		answer, err := u.In.Line(ctx, verb+" "+u.path(step)+", and lose your change to it? [y/N, or q to keep all the rest]")
		if answer = strings.ToLower(answer); err != nil {
			return request, err
		} else if answer == "q" {
			break
		} else if strings.HasPrefix(answer, "y") {
			request.Overwrite = append(request.Overwrite, api.FileRef{Folder: step.Folder, Path: step.Path})
		}
	}
	agreed, err := u.In.Confirm(ctx, "Undo?")
	if err == nil && !agreed {
		err = errors.New("nothing was undone")
	}
	return request, err
}

func (u *undoRun) printOutcome(plan api.UndoPlan, undone api.Undone) error {
	foreseen := map[api.UndoStep]bool{}
	for _, step := range plan.Steps {
		foreseen[step] = true
	}
	failed := slices.DeleteFunc(slices.Clone(undone.Kept), func(step api.UndoStep) bool { return foreseen[step] })
	for _, step := range failed {
		u.Out.Note("Kept %s: %s", u.path(step), visible.Text(step.Reason))
	}
	summary := fmt.Sprintf("Undid %s.", output.Counted(len(undone.Done), "change"))
	if conflicts := count(undone.Kept, api.UndoConflict) - count(failed, api.UndoConflict); conflicts > 0 {
		summary += fmt.Sprintf(" Kept your version in %s; --overwrite reverts that too.", output.Counted(conflicts, "conflict"))
	}
	if blocked := count(plan.Steps, api.UndoBlocked); blocked > 0 {
		summary += fmt.Sprintf(" %s cannot be undone.", output.Counted(blocked, "change"))
	}
	if len(undone.Done) > 0 {
		summary += fmt.Sprintf("\nTo take this back: %s undo %s --to %s", u.Paddock(), u.sandbox.Name, undone.Before)
		for _, step := range undone.Done {
			if step.Type == api.EntryGit && step.Action == api.UndoRevert {
				summary += " (name .git to take that back too)"
				break
			}
		}
	}
	return u.conclude(undone, summary)
}

// conclude fails if the undo is incomplete, whether or not the list foresaw that.
func (u *undoRun) conclude(undone api.Undone, summary string) error {
	const shown = 5
	var left []string
	for _, step := range undone.Kept {
		if step.Matters() {
			left = append(left, u.row(step))
		}
	}
	if err := u.Out.Result(undone, "%s", summary); err != nil || len(left) == 0 {
		return err
	}
	if len(left) > shown {
		left = append(left[:shown], fmt.Sprintf("and %d more", len(left)-shown))
	}
	return fmt.Errorf("the undo is incomplete. Not undone: %s", strings.Join(left, ", "))
}
