package undo

import (
	"context"
	"maps"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/internal/subpath"
)

// What the work has made unreadable is opened for a moment to list an undo, and for good
// to carry it out. So the undo's checkpoint holds it before anything is overwritten.

// lockedPaths lists what was made unreadable in the time that a plan goes back over.
func (p *plan) lockedPaths(f *folder) (paths []string, err error) {
	if p.exact {
		record, held := f.find(p.from.record.ID)
		if !held {
			return nil, nil
		}
		changes, err := f.Compare(record.Tree, f.now.Tree)
		for _, change := range changes {
			if change.New.Locked() {
				paths = append(paths, change.Path)
			}
		}
		return paths, err
	}
	runs, err := f.runs(p.from)
	maps.DeleteFunc(runs, func(path string, r run) bool {
		if !r.left.Locked() {
			return true
		}
		now, _ := f.Lookup(f.now.Tree, path) // working out the steps reports it
		return !checkpoint.Alike(path, r.left, now)
	})
	return slices.SortedFunc(maps.Keys(runs), checkpoint.ComparePaths), err
}

// unlock opens what is locked, and scans again. The caller locks f.opened again.
func (s Sandbox) unlock(ctx context.Context, f *folder, p *plan) error {
	paths, err := p.lockedPaths(f)
	base, _ := f.base(p.from)
	for _, path := range paths {
		if opened := f.Unlock(path, base); len(opened) > 0 {
			f.opened, f.unlocked = append(f.opened, opened...), append(f.unlocked, path)
		}
	}
	if len(f.unlocked) > 0 {
		f.now, err = f.Scan(ctx, s.filter(f.shared))
	}
	return err
}

// toUnlock keeps those of a folder's locked paths that the steps or the choice concern.
func (p *plan) toUnlock(f *folder, steps []step) []string {
	return slices.DeleteFunc(slices.Clone(f.unlocked), func(path string) bool {
		return len(p.chosen) > 0 && !p.chosen.covers(f.shared, path) && !slices.ContainsFunc(steps, func(s step) bool {
			return subpath.Slash.Within(path, s.Path)
		})
	})
}

// onlyUnlocked describes what needs no step beyond being opened.
func (p *plan) onlyUnlocked(f *folder) (listed []api.UndoStep) {
	add := func(path string, kind api.EntryType) {
		listed = append(listed, api.UndoStep{
			Folder: f.shared, Path: checkpoint.Spell(path), Type: kind, Action: api.UndoRevert, Status: api.UndoReady,
		})
	}
	if f.topWasLocked() {
		add(".", api.EntryFolder)
	}
	for _, path := range p.locked[f.shared] {
		if !hasStep(p.steps[f.shared], path) {
			now, _ := f.Lookup(f.now.Tree, path)
			add(path, checkpoint.Change{Path: path, New: now}.Type())
		}
	}
	return listed
}

// lookInto adds, for each folder that has become readable again, what differs from when it last was.
func (f *folder) lookInto(changes []checkpoint.Change, runs map[string]run) ([]checkpoint.Change, error) {
	for _, change := range changes {
		if change.Old.Kind != checkpoint.Unreadable || change.New.Omitted() || checkpoint.IsGit(change.Path) {
			continue
		}
		r := runs[change.Path]
		if len(r.versions) < 2 || r.left != change.Old || r.versions[len(r.versions)-2].Omitted() {
			continue
		}
		inner, err := f.Below(checkpoint.Change{Path: change.Path, Old: r.versions[len(r.versions)-2], New: change.New})
		if err != nil {
			return nil, err
		}
		changes = append(changes, inner...)
	}
	return changes, nil
}

// followUnlocked counts opening the locked paths, and all that it has revealed, as the last piece of the work.
func (f *folder) followUnlocked(runs map[string]run) error {
	var changes []checkpoint.Change
	for path, r := range runs {
		if r.left.Locked() && slices.ContainsFunc(f.unlocked, func(above string) bool { return subpath.Slash.Within(above, path) }) {
			now, err := f.Lookup(f.now.Tree, path)
			if err != nil {
				return err
			}
			changes = append(changes, checkpoint.Change{Path: path, Old: r.left, New: now})
		}
	}
	changes, err := f.lookInto(changes, runs)
	for _, change := range changes {
		runs[change.Path] = runs[change.Path].then(change)
	}
	return err
}
