package copies

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// Of each kind of work, a refusal names this many.
const maxNamed = 8

// CheckApplied refuses, and lists it, if a copy holds work that is not applied, or may.
func (s Set) CheckApplied(ctx context.Context) error {
	var pending api.Pending
	var unknown error
	var sandbox, where, task string
	for _, c := range s.Copies {
		if unknown, sandbox = cmp.Or(unknown, c.List(ctx, false, &pending)), c.Sandbox; c.hasArrived() {
			where = c.From
		}
		if c.Task != nil {
			task = c.Folder
		}
		// Once a task has landed, what it built goes with it.
		if c.Task != nil && (c.Task.Landed != nil || c.Task.Pushed != nil) {
			pending.Changes = slices.DeleteFunc(pending.Changes, func(it api.PendingChange) bool { return spent(it) && it.Folder == task })
		}
	}
	if task != "" && len(pending.Changes)+len(pending.Commits) > 0 {
		return api.Errorf(api.CodeUnapplied, "The task %s holds work that has not landed: %s.", sandbox, visible.Text(nameWork(pending))).
			Then("Land it with `paddock land %s`. What is not on its branch, such as a stash or a file that git ignores, "+
				"`paddock apply %[1]s` brings back. Or add --force to lose it.", sandbox)
	}
	if len(pending.Changes)+len(pending.Commits) > 0 {
		return api.Errorf(api.CodeUnapplied, "The sandbox %s holds work that is not applied: %s.", sandbox, visible.Text(nameWork(pending))).
			Then("%s", adviseOn(pending, sandbox, where))
	}
	if unknown != nil {
		failure := api.AsError(unknown)
		return api.Errorf(api.CodeUnapplied, "The sandbox %s may hold work that is not applied. %s", sandbox, failure.Message).
			Then("%s Or add --force to lose it.", failure.Next)
	}
	return nil
}

// nameWork names some of each kind, so that a build hides neither commits nor edits.
func nameWork(pending api.Pending) string {
	var commits, files, ignored, named []string
	for _, line := range pending.Commits {
		name := line.Source
		if line.Repository != "" {
			name += fmt.Sprintf(" of %.200s", line.Repository)
		}
		if len(line.Commits) > 0 && line.Commits[0].Subject != line.Source {
			name += fmt.Sprintf(" (%.8s %.60s)", line.Commits[0].ID, line.Commits[0].Subject)
		}
		commits = append(commits, name)
	}
	for _, change := range pending.Changes {
		if len(pending.Copies) > 1 {
			change.Path = filepath.Join(change.Folder, change.Path)
		}
		if change.Ignored {
			ignored = append(ignored, fmt.Sprintf("%.200s (%s, git ignores it)", change.Path, change.Change.Change))
		} else {
			files = append(files, fmt.Sprintf("%.200s (%s)", change.Path, change.Change.Change))
		}
	}
	for _, kind := range [][]string{commits, files, ignored} {
		named = append(named, kind[:min(len(kind), maxNamed)]...)
	}
	if more := len(pending.Commits) + len(pending.Changes) - len(named); more > 0 {
		named = append(named, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(named, ", ")
}

// adviseOn takes the device that the work is applied on, or nothing for this computer.
func adviseOn(pending api.Pending, sandbox, device string) string {
	advice := fmt.Sprintf("Bring it back with `paddock apply %s`", sandbox)
	if device != "" {
		advice += " on " + device
	}
	advice += ", or add --force to lose it."
	if slices.ContainsFunc(pending.Changes, func(change api.PendingChange) bool { return change.Ignored }) {
		advice += " With --drop-ignored, apply gives up what git ignores."
	}
	if device != "" {
		return advice // only the device knows what its folder can take
	}
	for _, change := range pending.Changes {
		if change.Refusal != "" {
			return advice + visible.Text(fmt.Sprintf(" First see to %.200s: %s", change.Path, change.Refusal))
		}
	}
	for _, line := range pending.Commits {
		if line.Refusal != "" {
			return advice + visible.Text(fmt.Sprintf(" First see to %s: %s", line.Source, line.Refusal))
		}
	}
	return advice
}
