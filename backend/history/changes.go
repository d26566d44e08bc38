package history

import (
	"cmp"
	"context"
	"slices"

	"paddock/backend/api"
	"paddock/backend/checkpoint"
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
}

func (s Sandbox) spans(ctx context.Context, v *view, r Range) (from origin, spans []span, err error) {
	if r.Until == "" {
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
			spans = append(spans, span{f, before, end.Tree})
		} else if began && until == "" {
			spans = append(spans, span{f, before, f.now.Tree})
		}
	}
	return spans
}

func listChanges(spans []span, visit func(*folder, checkpoint.Change)) error {
	var folders []*folder
	for _, span := range spans {
		folders = append(folders, span.folder)
	}
	for _, span := range spans {
		changes, err := span.Compare(span.before, span.after)
		if err != nil {
			return err
		}
		if changes = checkpoint.Listed(changes); len(changes) > 0 && span.isGitFolder() {
			changes = []checkpoint.Change{span.whole()}
		}
		for _, change := range changes {
			if !span.leavesTo(folders, change.Path) {
				visit(span.folder, change)
			}
		}
	}
	return nil
}

func (s Sandbox) countChanges(v *view) int {
	var trees []checkpoint.Hash
	spans := v.spans(v.lastTurn(s.ID), "")
	for _, span := range spans {
		trees = append(trees, span.before, span.after)
	}
	if !slices.Equal(trees, s.counted) {
		s.counted, s.count = trees, 0
		_ = listChanges(spans, func(*folder, checkpoint.Change) { s.count++ }) // whoever lists them is told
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
	err = listChanges(spans, func(f *folder, change checkpoint.Change) {
		described := change.Describe(f.shared)
		if lines && len(listed.Changes) < maxCounted && described.Type == api.EntryFile && max(change.Old.Size, change.New.Size) <= maxCountedSize {
			diff, _ := checkpoint.Diff(f.shared, change, f.Folder, f.Folder) // whoever opens it is told
			described.Lines = diff.Lines
		}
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
	err = listChanges(spans, func(f *folder, change checkpoint.Change) {
		switch {
		case failure != nil || len(chosen) > 0 && !chosen.covers(f.shared, change.Path):
		case room < 0:
			shown.More++
		default:
			var diff api.Diff
			diff, failure = checkpoint.Diff(f.shared, change, f.Folder, f.Folder)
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
		f, change := spans[at], checkpoint.Change{Path: checkpoint.Unspell(file.Path)}
		if change.Path == checkpoint.WholeRepository && f.isGitFolder() && f.before != f.after {
			return checkpoint.Diff(f.shared, f.whole(), f.Folder, f.Folder)
		}
		if change.Old, err = f.Lookup(f.before, change.Path); err == nil {
			change.New, err = f.Lookup(f.after, change.Path)
		}
		if err != nil {
			return api.Diff{}, err
		}
		if !checkpoint.Alike(change.Path, change.Old, change.New) {
			return checkpoint.Diff(f.shared, change, f.Folder, f.Folder)
		}
	}
	return api.Diff{}, api.Errorf(api.CodeNotFound, "%.200q has not changed.", file.Path).Then("List the changes again.")
}
