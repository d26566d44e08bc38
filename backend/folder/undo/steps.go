package undo

import (
	"maps"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

// step is one path of an undo: from Old, which is there now, to New.
type step struct {
	checkpoint.Change
	status api.UndoStatus
	reason string
	// implied is a folder that only comes or goes with the steps in it, and is not listed.
	implied bool
	// partial says that it goes back only to an edit that the person made between two pieces of work.
	partial bool
	// lost is a .git that has lost its history, though a killed undo may have brought a part of that back.
	lost    bool
	ignored bool
	refs    string // of a .git
}

func hasStep(sorted []step, path string) bool {
	_, found := slices.BinarySearchFunc(sorted, path, func(s step, path string) int { return checkpoint.ComparePaths(s.Path, path) })
	return found
}

// run is the versions that a path went through, with no one else's in between. The first is where undo leads.
type run struct {
	versions []checkpoint.Entry
	left     checkpoint.Entry // by the work, or by an undo of a part of it
	partial  bool
	unsure   bool
	// mixed says that the person has committed to a repository that took the place of theirs.
	mixed bool
}

func (r run) has(path string, entry checkpoint.Entry) bool {
	return slices.ContainsFunc(r.versions, func(version checkpoint.Entry) bool { return checkpoint.Alike(path, version, entry) })
}

// then adds a piece of work.
func (r run) then(change checkpoint.Change) run {
	known := len(r.versions) > 0
	if known && checkpoint.Alike(change.Path, r.left, change.Old) {
		r.versions, r.left = append(r.versions, change.Old, change.New), change.New // a folder that is alike can hold other files
		return r
	}
	return run{versions: []checkpoint.Entry{change.Old, change.New}, left: change.New, partial: known}
}

// runs follows each path through the work since an origin. A version that the person
// made starts the run anew, so undo never goes back past it.
func (f *folder) runs(from origin) (map[string]run, error) {
	runs := map[string]run{}
	for _, record := range f.records {
		isUndo := record.Kind == api.AfterUndo && len(runs) > 0
		if !from.hasWork(record) && !isUndo {
			continue
		}
		changes, err := f.Compare(record.From, record.Tree)
		if err != nil {
			return nil, err
		}
		if !isUndo {
			if changes, err = f.lookInto(changes, runs); err != nil {
				return nil, err
			}
		}
		for _, change := range changes {
			r, known := runs[change.Path]
			switch {
			case isUndo && !known:
				continue
			case isUndo && !r.has(change.Path, change.New):
				r.left = r.versions[len(r.versions)-1]
			case isUndo:
				r.left = change.New
			default:
				// What the person, or their editor, does in a .git that has lost its history must not put that out of reach.
				if known && checkpoint.IsGit(change.Path) && r.left != change.Old && f.gitIsGone(r.versions[0], r.left) {
					r.mixed, r.left = r.mixed || f.RefsSummary(r.left, change.Old) != "", change.Old
				}
				r = r.then(change)
				r.unsure = r.unsure || record.Unsure
			}
			runs[change.Path] = r
		}
	}
	return runs, nil
}

// stepsBack reverts the work since an origin.
func (f *folder) stepsBack(from origin) (steps []step, err error) {
	runs, err := f.runs(from)
	if err == nil {
		err = f.followUnlocked(runs)
	}
	for _, path := range slices.SortedFunc(maps.Keys(runs), checkpoint.ComparePaths) {
		now, err := f.Lookup(f.now.Tree, path)
		if err != nil {
			return nil, err
		}
		r := runs[path]
		target, left := r.versions[0], r.left
		if checkpoint.Alike(path, target, now) || checkpoint.Alike(path, target, left) {
			continue
		}
		next := step{Change: checkpoint.Change{Path: path, Old: now, New: target}, status: api.UndoReady, partial: r.partial}
		// An undo that is killed can leave this state, and the next must not take it for the person's.
		halfSwapped := now.Kind == checkpoint.None && (target.Kind == checkpoint.Dir) != (left.Kind == checkpoint.Dir)
		isGit := checkpoint.IsGit(path)
		next.lost = isGit && f.gitIsGone(target, left) && f.awaitsRestore(target, left, now)
		if r.mixed || !checkpoint.Alike(path, left, now) && !halfSwapped && !next.lost {
			next.status, next.reason = api.UndoConflict, "It has also changed since the turn."
			if now.Kind == checkpoint.None {
				next.reason = "It has been deleted since the turn."
			}
		}
		// Bringing a file back loses nothing, whoever deleted it.
		if r.unsure && next.status == api.UndoReady && now.Kind != checkpoint.None &&
			(now.Kind != checkpoint.Dir || isGit && f.IsRepository(now)) {
			next.status, next.reason = api.UndoConflict, "Paddock's service ended during the turn, so this change may be yours."
		}
		steps = append(steps, next)
	}
	return steps, err
}

// stepsTo makes the folder that tree.
func (f *folder) stepsTo(tree checkpoint.Hash) (steps []step, err error) {
	changes, err := f.Compare(f.now.Tree, tree)
	for _, change := range changes {
		steps = append(steps, step{Change: change, status: api.UndoReady})
	}
	return steps, err
}

func (s step) describe(folder string) api.UndoStep {
	described := api.UndoStep{
		Folder: folder, Path: checkpoint.Spell(s.Path), Type: s.Type(), Action: api.UndoRevert, Status: s.status, Reason: s.reason,
	}
	described.Refs, described.Ignored, described.Risky = s.refs, s.ignored, s.Describe(folder).Risky
	switch {
	case s.Old.Kind == checkpoint.None:
		described.Action = api.UndoRestore
	case s.New.Kind == checkpoint.None:
		described.Action = api.UndoDelete
	}
	return described
}
