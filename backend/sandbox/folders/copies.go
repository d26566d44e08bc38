package folders

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/folder/copies"
	"paddock/backend/folder/share"
	"paddock/backend/git/transfer"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

// Copies are a sandbox's private copies of folders.
type Copies struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	Manager *copies.Manager

	// stop is new each time that the sandbox has stopped, so that what was found in it since can be remembered.
	stop atomic.Value
	// away are the folders that a running sandbox may lack just now.
	away atomic.Pointer[[]api.Folder]
}

// Source is the folder of the computer that the sandbox really works in: the shared one, or its copy.
func (f *Copies) Source(folder api.Folder) string {
	if folder.Mode == api.Copy {
		return f.Manager.Source(f.Sandbox.ID, f.Sandbox.Record().CopyPlace(folder.Path))
	}
	return folder.Path
}

// Of returns the copies among those of the sandbox's folders.
func (f *Copies) Of(folders ...api.Folder) (list []copies.Copy) {
	record := f.Sandbox.Record()
	for _, folder := range folders {
		if folder.Mode != api.Copy {
			continue
		}
		subject := copies.Subject{
			SandboxID: record.ID, Sandbox: record.Name, Folder: folder.Path, Place: record.CopyPlace(folder.Path),
			ShareDeps: record.ShareDeps, Sent: folder.Sent, From: folder.From, HiddenKey: fmt.Sprintf("%q", record.Hide), Show: record.Show,
			Inside: func(ctx context.Context, outside bool, use func(transfer.Run) error) error {
				return f.inside(ctx, folder, outside, false, use)
			},
			Stop: f.currentStop, Scrub: f.scrub, Task: record.TaskIn(folder),
		}
		if !folder.ReadOnly {
			subject.Alter = func(ctx context.Context, use func(transfer.Run) error) error {
				return f.inside(ctx, folder, false, true, use)
			}
		}
		subject.Nest(record.Folders, share.Hider(record.Hide))
		list = append(list, f.Manager.Of(subject))
	}
	return list
}

func (f *Copies) all() []copies.Copy { return f.Of(f.Sandbox.Record().Folders...) }

// Writable returns the copies that the sandbox can change.
func (f *Copies) Writable() []copies.Copy { return f.writable(f.Sandbox.Record().Folders) }

func (f *Copies) writable(folders []api.Folder) []copies.Copy {
	return f.Of(slices.DeleteFunc(slices.Clone(folders), func(folder api.Folder) bool { return folder.ReadOnly })...)
}

func (f *Copies) currentStop() <-chan struct{} {
	if f.Sandbox.Status().State != api.Stopped {
		return nil
	}
	stop, _ := f.stop.Load().(chan struct{})
	return stop
}

// Loaded implements sandbox.Feature.
func (f *Copies) Loaded() { f.Stopped(true) }

// Stopped implements sandbox.Feature.
func (f *Copies) Stopped(bool) { f.stop.Store(make(chan struct{})) }

// Prepare makes those that are missing.
func (f *Copies) Prepare(ctx context.Context, _ *engine.Spec) error {
	return f.ensure(ctx, f.Sandbox.Record().Folders)
}

func (f *Copies) ensure(ctx context.Context, folders []api.Folder) error {
	for _, c := range f.Of(folders...) {
		if err := c.Ensure(ctx); err != nil {
			return err
		}
	}
	return nil
}

// CheckRemove refuses while one holds work that is not applied.
func (f *Copies) CheckRemove(context.Context) (mayGain bool, err error) {
	return len(f.Writable()) > 0, f.checkApplied(f.Sandbox.Record().Folders)
}

func (f *Copies) checkApplied(folders []api.Folder) error {
	if len(folders) == 0 {
		return nil
	}
	return copies.Set{Copies: f.writable(folders)}.CheckApplied(f.Sandbox.Context())
}

// Removed implements sandbox.Feature.
func (f *Copies) Removed(ctx context.Context) error { return f.drop(ctx, f.Sandbox.Record().Folders) }

func (f *Copies) drop(ctx context.Context, folders []api.Folder) error {
	for _, c := range f.Of(folders...) {
		if err := c.Drop(ctx); err != nil {
			return err
		}
	}
	return nil
}

// obsolete lists the copies that are no longer shared, and those that must be made anew since other files of theirs are hidden now.
func (f *Copies) obsolete(ctx context.Context, old, next store.Sandbox) []api.Folder {
	changed, hidesMore := differing(old.Hide, next.Hide), len(without(next.Hide, old.Hide)) > 0
	return slices.DeleteFunc(slices.Clone(old.Folders), func(folder api.Folder) bool {
		switch source := f.Source(folder); {
		case folder.Mode != api.Copy:
			return true
		case !slices.Contains(next.Folders, folder),
			hidesMore && share.AnyHidden(ctx, source, []string{".git"}), // which may hold any file that the folder ever had
			share.AnyHidden(ctx, folder.Path, changed), share.AnyHidden(ctx, source, changed):
			return false
		}
		return slices.Equal(old.Show, next.Show) || !f.Of(folder)[0].Keys().ShowsOther(ctx, next.Show)
	})
}
