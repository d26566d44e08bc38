// Package history keeps what a sandbox changes undoable: its checkpoints, the git guard, and where its folders have moved.
package history

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/folder/copies"
	"paddock/backend/folder/undo"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/folders"
	"paddock/backend/store"
)

// originalSuffix ends the id under which a sandbox's applies are recorded, apart from its turns.
const originalSuffix = "-home"

// Exists reports whether checkpoints with that id are those of a sandbox that is still there.
func Exists(m *sandbox.Manager, id string) bool {
	return slices.ContainsFunc(m.All(), func(s *sandbox.Sandbox) bool { return s.ID == strings.TrimSuffix(id, originalSuffix) })
}

// Feature is one sandbox's checkpoints. Looking at them and undoing need no engine, and no sandbox that runs.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	Manager *undo.Manager
	Copies  *folders.Copies
	Masks   *folders.Masks
	Places  *Places
	Git     *GitGuard
	// Reconsider has the sandbox paused or resumed as MustPause says.
	Reconsider func()

	// unused is true from its start until a command, a terminal or a tool first runs in it.
	unused atomic.Bool
	// late is true while the start's checkpoint waits for files that only the sandbox's own volume has. Only the Supervisor uses it.
	late bool
}

// Work is the history of the folders that the sandbox can write to. With no mounts that is each of them.
func (f *Feature) Work() undo.Sandbox {
	s := f.Sandbox
	subject := undo.Subject{ID: s.ID, Name: s.Name, Filter: f.Masks.Filter, Refuse: f.Places.refuse, Waiver: f.waiver}
	for _, folder := range s.Record().Folders {
		if folder.Shown().Mode != api.ReadOnly || !s.Can().Mount {
			subject.Folders = append(subject.Folders, undo.Folder{Shared: folder.Path, Source: f.Copies.Source(folder)})
		}
	}
	return f.Manager.Of(subject)
}

// originals is the history of the computer's own folders of which the sandbox has copies.
func (f *Feature) originals() undo.Sandbox {
	s := f.Sandbox
	subject := undo.Subject{ID: s.ID + originalSuffix, Name: s.Name, Filter: f.Masks.OriginalFilter, Original: true}
	for _, folder := range s.Record().Folders {
		if folder.Mode == api.Copy && folder.Sent == "" {
			subject.Folders = append(subject.Folders, undo.Folder{Shared: folder.Path, Source: folder.Path})
		}
	}
	return f.Manager.Of(subject)
}

// At is whichever of the two histories holds the checkpoint since. An until of the other's is cleared, and means now.
func (f *Feature) At(since string, until *string) undo.Sandbox {
	h, other := f.Work(), f.originals()
	if since != "" && other.Holds(since) && !h.Holds(since) {
		h, other = other, h
	}
	if until != nil && *until != "" && other.Holds(*until) && !h.Holds(*until) {
		*until = ""
	}
	return h
}

// Set is the copies that the sandbox can change, with the folders that they are applied to.
func (f *Feature) Set() copies.Set {
	return copies.Set{Copies: f.Copies.Writable(), Originals: f.originals()}
}

// Checkpoints lists those of the sandbox's folders, and those from before its applies, newest first.
func (f *Feature) Checkpoints() ([]api.Checkpoint, error) {
	list, err := f.Work().Checkpoints()
	list, failure := f.Set().WithApplies(list)
	return list, cmp.Or(err, failure)
}

// ApplyWork brings work home from the sandbox's copies.
func (f *Feature) ApplyWork(ctx context.Context, request api.Apply) (api.Applied, error) {
	defer f.Work().Announce()
	return f.Set().Apply(ctx, request)
}

// Undo carries out a plan. Where that takes an apply back, the work is pending again.
func (f *Feature) Undo(ctx context.Context, request api.Undo) (api.Undone, error) {
	undone, wasApply, err := f.Set().Undo(ctx, request)
	if wasApply {
		f.Work().Announce()
		return undone, err
	}
	f.Places.whileRestoring(func() { f.Git.during(func() { undone, err = f.Work().Undo(ctx, request) }) })
	return undone, err
}

// New implements sandbox.Feature.
func (f *Feature) New(request api.CreateSandbox, record *store.Sandbox) error {
	record.Unprotected = request.Unprotected
	return nil
}

// Plan implements sandbox.Feature.
func (f *Feature) Plan(_ context.Context, c *sandbox.Change) error {
	if c.Unprotected != nil {
		c.Edit(func(r *store.Sandbox) { r.Unprotected = *c.Unprotected })
		c.At(sandbox.Applied, func(context.Context) error { f.Work().Waive(undo.Gap{}); return nil })
	}
	return nil
}

// Prepare takes the checkpoint before a start. If that fails, the sandbox starts, and nothing runs in it until the person says so.
func (f *Feature) Prepare(ctx context.Context, _ *engine.Spec) error {
	f.unused.Store(true)
	if f.late = slices.ContainsFunc(f.Work().Folders, func(folder undo.Folder) bool {
		return errors.Is(f.Sandbox.Manager.Engines.Sync(ctx, folder.Source, false), engine.ErrBehind)
	}); !f.late {
		f.follow()
		f.Work().Start(ctx)
	}
	return nil
}

// Linked implements sandbox.Feature.
func (f *Feature) Linked(ctx context.Context, _ *sandbox.Link) error {
	if f.follow(); f.late {
		f.late = false
		f.Work().Start(ctx)
	}
	return nil
}

// FoundPaused finds the reason for the pause again, or the disk watch would end it.
func (f *Feature) FoundPaused(ctx context.Context) {
	f.follow()
	_ = f.Work().Check(ctx) // MustPause tells
}

// Stopped records what the sandbox has left.
func (f *Feature) Stopped(ran bool) {
	defer f.Places.release()
	if !ran {
		f.Work().Unfollow()
		return
	}
	h := f.Places.whereNow(f.Work())
	if h.Stop(f.Sandbox.Context()); len(f.Sandbox.Record().Moved) > 0 && h.DropMissed() {
		f.Places.save(func(r *store.Sandbox) { r.Unrecorded = true })
	}
}

// Removed lets go of the sandbox. Its checkpoints stay.
func (f *Feature) Removed(ctx context.Context) error {
	f.Work().Retire(ctx)
	return nil
}

// Describe implements sandbox.Feature.
func (f *Feature) Describe(status sandbox.Status, described *api.Sandbox) {
	described.History, described.Unprotected = f.Manager.Summary(f.Sandbox.ID), status.Record.Unprotected
}
