package folders

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/folder/mask"
	"paddock/backend/internal/subpath"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

// An engine fixes a container's mounts when it makes it. A mounter attaches the folders that are shared
// later, at once and again after each start. One that is unshared goes at once too, and from the container at its next start.

func (f *Masks) mountsOf(folders []api.Folder) (mounts []engine.Mount) {
	for _, folder := range folders {
		mounts = append(mounts, engine.Mount{
			Source: f.Copies.Source(folder), Target: f.Sandbox.Inside(folder.Path), ReadOnly: folder.Shown().Mode == api.ReadOnly,
			Own: f.Copies.own(),
		})
	}
	return mounts
}

// movable reports whether one of a record's folders can come and go on its own. An engine inside would not see that,
// the first is where the agent works, and of two that overlap each decides what the other shows.
func (f *Masks) movable(record store.Sandbox, folder api.Folder) bool {
	path := f.Sandbox.Inside(folder.Path)
	return !record.Containers && folder != record.Folders[0] && !slices.ContainsFunc(record.Folders, func(other api.Folder) bool {
		inside := f.Sandbox.Inside(other.Path)
		return other != folder && (subpath.Slash.Within(path, inside) || subpath.Slash.Within(inside, path))
	})
}

func (f *Masks) allMovable(record store.Sandbox, folders []api.Folder) bool {
	return !slices.ContainsFunc(folders, func(folder api.Folder) bool { return !f.movable(record, folder) })
}

// madeWith are the folders that the engine mounts in the container that there is.
func madeWith(record store.Sandbox) []api.Folder {
	if record.MadeWith == nil {
		return record.Folders
	}
	return record.MadeWith
}

// toMakeWith are those that it is to mount at the next start. If they are others, that takes a new container.
func (f *Masks) toMakeWith(record store.Sandbox) []api.Folder {
	if own := madeWith(record); len(without(own, record.Folders)) == 0 && f.allMovable(record, without(record.Folders, own)) {
		return own
	}
	return record.Folders
}

// noteContainer stores what a container that has just started was made with.
func (f *Masks) noteContainer() error {
	record := f.Sandbox.Record()
	own := f.toMakeWith(record)
	if len(own) == len(record.Folders) {
		own = nil
	}
	if slices.Equal(own, record.MadeWith) && !record.Refolding && !record.FolderHeld {
		return nil
	}
	return f.Sandbox.Save(func(r *store.Sandbox) { r.MadeWith, r.Refolding, r.FolderHeld = own, false, false })
}

// mounterOf opens a mounter that has those mounts too, and returns their paths inside.
func (f *Masks) mounterOf(mounts []engine.Mount) (open mask.OpenMounter, paths []string) {
	for _, mount := range mounts {
		paths = append(paths, mount.Target)
	}
	return func(ctx context.Context) (io.ReadWriteCloser, error) {
		s := f.Sandbox
		on, err := s.Engine(ctx)
		if err != nil {
			return nil, err
		}
		return s.Manager.Loader.MounterWith(ctx, on, s.Container(), s.BootDir(), mounts)
	}, paths
}

func (f *Masks) arrival(mounts []engine.Mount) mask.Arrival {
	open, paths := f.mounterOf(mounts)
	return mask.Arrival{Open: open, Paths: paths}
}

func (f *Masks) detach(from *mask.Mounts, mounts []engine.Mount, end bool) error {
	if len(mounts) == 0 || from == nil {
		return nil
	}
	open, paths := f.mounterOf(mounts)
	return from.Detach(open, paths, end)
}

// existing leaves out the folders that have been deleted, which no engine mounts.
func existing(mounts []engine.Mount) []engine.Mount {
	return slices.DeleteFunc(mounts, func(mount engine.Mount) bool {
		_, err := os.Stat(mount.Source)
		return err != nil
	})
}

// startMounts gives a sandbox the folders of its record, and their masks. A guest that is not new may lack some or have
// too many as well: a service was killed halfway, or the container was restarted behind Paddock's back.
func (f *Masks) startMounts(ctx context.Context, l *sandbox.Link, mounts *mask.Mounts) error {
	record := f.Sandbox.Record()
	missing := slices.DeleteFunc(slices.Clone(record.Folders), func(folder api.Folder) bool {
		return !f.movable(record, folder) || !record.Refolding && slices.Contains(madeWith(record), folder)
	})
	if surplus := existing(slices.DeleteFunc(f.mountsOf(madeWith(record)), func(old engine.Mount) bool {
		return slices.ContainsFunc(f.mountsOf(record.Folders), old.Same)
	})); len(surplus) > 0 {
		open, paths := f.mounterOf(surplus)
		if err := mask.DetachOnce(ctx, open, paths); err != nil {
			return errNotMounted(err)
		}
	}
	mounts.Arrival = f.arrival(existing(f.mountsOf(missing)))
	err := mounts.Start(ctx)
	if _, unattached := errors.AsType[*mask.SharesError](err); unattached && l.NewGuest {
		return errors.Join(sandbox.ErrTakesRestart, err, f.Sandbox.Save(func(r *store.Sandbox) { r.MadeWith = nil }))
	} else if unattached {
		return errNotMounted(err)
	}
	if err == nil && record.Refolding {
		err = f.Sandbox.Save(func(r *store.Sandbox) { r.Refolding = false })
	}
	return err
}

func errNotMounted(cause error) error {
	return api.Errorf(api.CodeConflict, "Paddock cannot give it the folders that it shares (%v).", cause).Then("Stop it and start it again.")
}
