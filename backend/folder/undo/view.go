package undo

import (
	"cmp"
	"context"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/internal/subpath"
)

// view is a sandbox's folders, locked.
type view struct {
	folders []*folder
	close   func()
	effort  checkpoint.Effort
}

type folder struct {
	*checkpoint.Folder
	shared   string
	original bool
	records  []checkpoint.Record // the folder's, and after look a draft of the work under way
	now      checkpoint.Snapshot
	// For an undo: the paths that were unreadable, and each mode that was changed to read them.
	unlocked []string
	opened   checkpoint.Unlocked
}

func (f *folder) topWasLocked() bool { return f.opened.HasTop() }

func (s Sandbox) open() (*view, error) {
	var sources []string
	for _, f := range s.Folders {
		sources = append(sources, f.Source)
	}
	locked, unlock, err := s.manager.Store.Lock(sources...)
	v := &view{close: unlock}
	for i, f := range locked {
		v.folders = append(v.folders, &folder{Folder: f, shared: s.Folders[i].Shared, original: s.Original, records: f.Records()})
	}
	return v, err
}

// scan drops the folders that fail from the view, so that one does not take the others' protection with it.
func (s Sandbox) scan(ctx context.Context, v *view) (err error) {
	v.folders = slices.DeleteFunc(v.folders, func(f *folder) bool {
		failure := s.refuse(f.shared)
		if failure == nil {
			f.now, failure = f.ScanWith(ctx, s.filter(f.shared), v.effort)
			failure = cmp.Or(s.refuse(f.shared), failure) // it may have moved meanwhile
		}
		err = cmp.Or(err, failure)
		return failure != nil
	})
	return err
}

// look scans without recording. It fails only if no folder is left; else it returns why one is missing.
func (s Sandbox) look(ctx context.Context, v *view) (partial, err error) {
	if partial = s.scan(ctx, v); partial != nil && (len(v.folders) == 0 || ctx.Err() != nil) {
		return nil, partial
	}
	s.prune(v)
	when := v.nextTime()
	for _, f := range v.folders {
		if draft := s.draft(f, s.interim(api.AfterStep, "")); draft.Worked {
			draft.Time = when
			f.records = append(slices.Clip(f.records), draft)
		}
	}
	return partial, nil
}

func (f *folder) last(sandbox string) (checkpoint.Record, bool) {
	for _, record := range slices.Backward(f.records) {
		if record.SandboxID == sandbox {
			return record, true
		}
	}
	return checkpoint.Record{}, false
}

func (f *folder) moved(sandbox string) bool {
	last, found := f.last(sandbox)
	return !found || last.Tree != f.now.Tree
}

func (f *folder) find(id string) (checkpoint.Record, bool) {
	if at := slices.IndexFunc(f.records, func(r checkpoint.Record) bool { return r.ID == id }); at >= 0 && id != "" {
		return f.records[at], true
	}
	return checkpoint.Record{}, false
}

// own lists one sandbox's records of all folders, oldest first.
func (v *view) own(sandbox string) (records []checkpoint.Record) {
	for _, f := range v.folders {
		for _, record := range f.records {
			if record.SandboxID == sandbox {
				records = append(records, record)
			}
		}
	}
	slices.SortStableFunc(records, func(a, b checkpoint.Record) int { return a.Time.Compare(b.Time) })
	return records
}

func merge(into *api.Checkpoint, f *folder, r checkpoint.Record) {
	into.ID, into.Time, into.Kind, into.Label, into.Sandbox = r.ID, r.Time, r.Kind, r.Label, r.Sandbox
	into.Turn, into.Folders, into.Pinned = cmp.Or(into.Turn, r.Turn), append(into.Folders, f.shared), into.Pinned || r.Pinned
	into.Original = f.original
	into.Files += r.Files
	into.Changed += r.Changed
}

func (v *view) describe(id string) (described api.Checkpoint, found bool) {
	for _, f := range v.folders {
		if record, has := f.find(id); has {
			merge(&described, f, record)
		}
	}
	return described, described.ID != ""
}

// leavesTo reports whether a path lies in another of those folders, which deals with it itself.
func (f *folder) leavesTo(others []*folder, path string) bool {
	return slices.ContainsFunc(others, func(other *folder) bool {
		inner, _ := subpath.Cut(f.Path, other.Path)
		return inner != "" && path != inner && subpath.Slash.Within(inner, path)
	})
}
