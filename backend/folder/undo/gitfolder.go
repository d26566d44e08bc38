package undo

import (
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

// A worktree's main .git is shared as a folder of its own. It is listed as one entry, like any other .git.

// isGitFolder reports whether the folder is itself a sound .git.
func (f *folder) isGitFolder() bool { return f.IsRepository(top(f.now.Tree)) }

func top(tree checkpoint.Hash) checkpoint.Entry {
	return checkpoint.Entry{Kind: checkpoint.Dir, Hash: tree}
}

func (s span) whole() checkpoint.Change {
	return checkpoint.Change{Path: checkpoint.WholeRepository, Old: top(s.before), New: top(s.after)}
}

// awaitsRestore reports whether a .git that the work left without its history holds nothing of the person's now:
// it is no repository, its refs are as the work left them, or all that differs is what a killed undo has put back.
func (f *folder) awaitsRestore(target, left, now checkpoint.Entry) bool {
	if f.gitIsGone(target, now) && (!f.IsRepository(now) || f.RefsSummary(left, now) == "") {
		return true
	}
	inner, err := f.Inside(checkpoint.Change{Old: left, New: now})
	return err == nil && f.IsRepository(left) && !slices.ContainsFunc(inner, func(c checkpoint.Change) bool {
		wanted, _ := f.Lookup(target.Hash, c.Path[1:]) // what is damaged differs
		return c.New.Kind != checkpoint.None && !checkpoint.Alike(c.Path, c.New, wanted)
	})
}

// together makes all steps in a repository wait for the person if one does, since half of them would break it.
func together(steps []step) {
	if at := slices.IndexFunc(steps, func(s step) bool { return s.status == api.UndoConflict }); at >= 0 {
		for i := range steps {
			if steps[i].status == api.UndoReady {
				steps[i].status, steps[i].reason = api.UndoConflict, steps[at].reason
			}
		}
	}
}

// summed is the rows for a folder's steps: one for each status, if the folder is a repository.
func (f *folder) summed(rows []api.UndoStep) (summed []api.UndoStep) {
	if !f.isGitFolder() {
		return rows
	}
	for _, row := range rows {
		row.Path, row.Type, row.Action, row.Risky = checkpoint.WholeRepository, api.EntryGit, api.UndoRevert, false
		if !slices.ContainsFunc(summed, func(other api.UndoStep) bool { return other.Status == row.Status }) {
			summed = append(summed, row)
		}
	}
	return summed
}
