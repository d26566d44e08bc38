package undo

import (
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

// save is the last version of a path that the person saved.
type save struct {
	version checkpoint.Entry
	// worked says that a sandbox has changed the path too, and onWork that it did so before the save.
	worked, onWork bool
}

// version is a path in one state.
type version struct {
	path string
	checkpoint.Entry
}

// saves finds what changed in a span while no sandbox was at work.
func (s span) saves() (map[string]save, error) {
	records := slices.DeleteFunc(slices.Clone(s.records), func(r checkpoint.Record) bool {
		return !r.Time.After(s.from) || !s.until.IsZero() && r.Time.After(s.until)
	})
	if s.until.IsZero() {
		records = append(records, checkpoint.Record{Tree: s.after, Time: time.Now()})
	}
	var others []checkpoint.Change
	var times []time.Time
	previous := s.before
	for _, record := range records {
		if record.Kind != api.AfterUndo && (!record.Worked || record.From != previous) {
			changes, err := s.Compare(previous, record.Tree)
			if err != nil {
				return nil, err
			}
			for _, change := range changes {
				others, times = append(others, change), append(times, record.Time)
			}
		}
		previous = record.Tree
	}
	if len(others) == 0 {
		return nil, nil
	}
	// A second sandbox's work is among the others too.
	made, firstWork, err := s.work(records)
	saves := map[string]save{}
	for i, change := range others {
		if !made[version{change.Path, change.New}] && !checkpoint.IsGit(change.Path) {
			first, worked := firstWork[change.Path]
			saves[change.Path] = save{change.New, worked, worked && first.Before(times[i])}
		}
	}
	return saves, err
}

// work finds the versions that sandboxes made in those records, and when each path was first worked on.
func (s span) work(records []checkpoint.Record) (made map[version]bool, first map[string]time.Time, err error) {
	made, first = map[version]bool{}, map[string]time.Time{}
	for _, record := range slices.Backward(records) {
		if !record.Worked {
			continue
		}
		changes, err := s.Compare(record.From, record.Tree)
		if err != nil {
			return nil, nil, err
		}
		for _, change := range changes {
			first[change.Path], made[version{change.Path, change.New}] = record.Time, true
		}
	}
	return made, first, nil
}

// listing is the changes of a span as a person is shown them.
type listing struct {
	span
	changes []checkpoint.Change
	saves   map[string]save
	ignored func(checkpoint.Change) bool
}

// list includes a save of the person's that the sandbox has reverted, although the path is then as it was at the start.
func (s span) list() (listing, error) {
	l := listing{span: s, ignored: s.IgnoredBetween(s.before, s.after)}
	changes, err := s.Compare(s.before, s.after)
	if err != nil {
		return l, err
	}
	if l.changes = checkpoint.Listed(changes); len(l.changes) > 0 && s.isGitFolder() {
		l.changes = []checkpoint.Change{s.whole()}
		return l, nil
	}
	if l.saves, err = s.saves(); err != nil {
		return l, err
	}
	for path, saved := range l.saves {
		was, _ := s.Lookup(s.before, path) // Compare has read both
		is, _ := s.Lookup(s.after, path)
		lost := checkpoint.Change{Path: path, Old: saved.version, New: is}
		if saved.worked && checkpoint.Alike(path, was, is) && !checkpoint.Alike(path, lost.Old, is) &&
			lost.Old.Kind != checkpoint.Dir && lost.Worth() {
			l.changes = append(l.changes, lost)
		}
	}
	slices.SortFunc(l.changes, func(a, b checkpoint.Change) int { return checkpoint.ComparePaths(a.Path, b.Path) })
	return l, nil
}

// mark adds who made a change, and whether git ignores it.
func (l listing) mark(described *api.Change, change checkpoint.Change) {
	if saved, found := l.saves[change.Path]; found {
		// Where no sandbox has worked, only an undo of the person's can have replaced the save.
		if described.By = api.ByBoth; !saved.worked || !saved.onWork && checkpoint.Alike(change.Path, saved.version, change.New) {
			described.By = api.ByYou
		}
	}
	// A save that was overwritten is never folded away.
	described.Ignored = described.By != api.ByBoth && l.ignored(change)
}

func (l listing) diff(change checkpoint.Change) (api.Diff, error) {
	diff, err := checkpoint.Diff(l.shared, change, l.Folder, l.Folder)
	l.mark(&diff.Change, change)
	return diff, err
}

func (l listing) wholeDiff(change checkpoint.Change) (api.Diff, error) {
	diff, err := l.diff(change)
	if err == nil {
		err = l.AddSides(&diff, change)
	}
	return diff, err
}
