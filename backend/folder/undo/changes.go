package undo

import (
	"cmp"
	"context"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

const (
	maxCounted     = 200
	maxCountedSize = 256 << 10
	maxDiffs       = 64 << 20
	lineOverhead   = 50 // what a line takes in JSON beyond its text
)

// Range is two moments: checkpoints' ids or, when empty, the start of the last turn and now.
type Range struct{ Since, Until string }

// span is a folder's trees at both ends of a Range.
type span struct {
	*folder
	before, after checkpoint.Hash
	// from and until are their times. Until is zero for now.
	from, until time.Time
}

func (s Sandbox) spans(ctx context.Context, v *view, r Range) (from origin, spans []span, err error) {
	if r.Until == "" {
		v.effort = checkpoint.Quick
		_, err = s.look(ctx, v)
	} else {
		_, err = s.origin(v, r.Until)
	}
	if err == nil {
		from, err = s.origin(v, r.Since)
	}
	return from, v.spans(from, r.Until), err
}

func (v *view) spans(from origin, until string) (spans []span) {
	for _, f := range v.folders {
		before, began := f.base(from)
		if end, ended := f.find(until); began && ended {
			spans = append(spans, span{f, before, end.Tree, from.record.Time, end.Time})
		} else if began && until == "" {
			spans = append(spans, span{f, before, f.now.Tree, from.record.Time, time.Time{}})
		}
	}
	return spans
}

func listChanges(spans []span, visit func(listing, checkpoint.Change)) error {
	var folders []*folder
	for _, span := range spans {
		folders = append(folders, span.folder)
	}
	for _, span := range spans {
		l, err := span.list()
		if err != nil {
			return err
		}
		for _, change := range l.changes {
			if !span.leavesTo(folders, change.Path) {
				visit(l, change)
			}
		}
	}
	return nil
}

func (s Sandbox) countChanges(v *view) int {
	var trees []checkpoint.Hash
	spans := v.spans(v.lastTurn(s.ID), "")
	for i, span := range spans {
		trees = append(trees, span.before, span.after)
		// No save after the last work can have been lost, and there may be thousands.
		spans[i].until = span.from
		for _, record := range span.records {
			if record.Worked {
				spans[i].until = record.Time
			}
		}
	}
	if !slices.Equal(trees, s.counted) {
		s.counted, s.count = trees, 0
		_ = listChanges(spans, func(listing, checkpoint.Change) { s.count++ }) // whoever lists them is told
	}
	return s.count
}

// Changes lists what differs. With lines it counts the lines of the first small files.
func (s Sandbox) Changes(ctx context.Context, r Range, lines bool) (api.Changes, error) {
	defer s.lock()()
	v, err := s.open()
	if err != nil {
		return api.Changes{}, err
	}
	defer v.close()
	from, spans, err := s.spans(ctx, v, r)
	if err != nil {
		return api.Changes{}, err
	}
	listed := api.Changes{Since: v.since(from), Changes: []api.Change{}}
	err = listChanges(spans, func(f listing, change checkpoint.Change) {
		described := change.Describe(f.shared)
		f.mark(&described, change)
		if lines && len(listed.Changes) < maxCounted && described.Type == api.EntryFile &&
			max(change.Old.Size, change.New.Size) <= maxCountedSize {
			diff, _ := checkpoint.Diff(f.shared, change, f.Folder, f.Folder) // whoever opens it is told
			described.Lines = diff.Lines
		}
		f.DescribeGit(&described, change)
		listed.Changes = append(listed.Changes, described)
	})
	if err == nil && r == (Range{}) {
		s.report(func(h *api.History) { h.Changed = len(listed.Changes) })
	}
	return listed, err
}

// Diffs shows many changes line by line.
func (s Sandbox) Diffs(ctx context.Context, scope api.DiffScope) (api.Diffs, error) {
	defer s.lock()()
	v, err := s.open()
	if err != nil {
		return api.Diffs{}, err
	}
	defer v.close()
	_, spans, err := s.spans(ctx, v, Range{scope.Since, scope.Until})
	if err != nil {
		return api.Diffs{}, err
	}
	var failure error
	chosen, room, shown := choose(scope.Paths), maxDiffs, api.Diffs{Diffs: []api.Diff{}}
	err = listChanges(spans, func(f listing, change checkpoint.Change) {
		switch {
		case failure != nil || len(chosen) > 0 && !chosen.covers(f.shared, change.Path):
		case room < 0:
			shown.More++
		default:
			var diff api.Diff
			diff, failure = f.diff(change)
			shown.Diffs = append(shown.Diffs, diff)
			for _, hunk := range diff.Hunks {
				for _, line := range hunk.Lines {
					room -= len(line.Text) + lineOverhead
				}
			}
		}
	})
	return shown, cmp.Or(err, failure)
}

// Diff shows one change line by line.
func (s Sandbox) Diff(ctx context.Context, r Range, file api.FileRef) (api.Diff, error) {
	defer s.lock()()
	v, err := s.open()
	if err != nil {
		return api.Diff{}, err
	}
	defer v.close()
	_, spans, err := s.spans(ctx, v, r)
	if err != nil {
		return api.Diff{}, err
	}
	if at := slices.IndexFunc(spans, func(s span) bool { return s.shared == file.Folder }); at >= 0 {
		l, err := spans[at].list()
		if err != nil {
			return api.Diff{}, err
		}
		change := checkpoint.Change{Path: checkpoint.Unspell(file.Path)}
		if listed := slices.IndexFunc(l.changes, func(c checkpoint.Change) bool { return c.Path == change.Path }); listed >= 0 {
			return l.wholeDiff(l.changes[listed])
		}
		// Such as a file in a .git, which is listed as a whole.
		if change.Old, err = l.Lookup(l.before, change.Path); err == nil {
			change.New, err = l.Lookup(l.after, change.Path)
		}
		if err != nil {
			return api.Diff{}, err
		}
		if !checkpoint.Alike(change.Path, change.Old, change.New) {
			return l.wholeDiff(change)
		}
	}
	return api.Diff{}, api.Errorf(api.CodeNotFound, "%.200q has not changed.", file.Path).Then("List the changes again.")
}
