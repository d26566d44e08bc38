// Package folders is what a sandbox sees of the computer: its shared folders, their copies, and the masks over them.
package folders

import (
	"context"
	"io"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/folder/share"
	"paddock/backend/internal/subpath"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

// Shares is the list of a sandbox's folders, with what it hides and shows of them.
type Shares struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	Copies  *Copies
	Masks   *Masks
}

// without returns the items that are not among the others.
func without[T comparable](items, others []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(others, item) })
}

// differing returns the items that only one of two lists has.
func differing[T comparable](a, b []T) []T { return append(without(a, b), without(b, a)...) }

// HasOwn reports whether the sandbox has a folder of this computer's, beyond its workspace.
func (f *Shares) HasOwn() bool {
	record := f.Sandbox.Record()
	return slices.ContainsFunc(record.Folders, func(folder api.Folder) bool {
		return folder.Sent == "" && folder.Path != f.workspace(record)
	})
}

// New implements sandbox.Feature.
func (f *Shares) New(request api.CreateSandbox, record *store.Sandbox) error {
	private := f.Sandbox.Manager.Home.Folders()
	folders, err := share.Resolve(request.Folders, private)
	if err != nil {
		return err
	}
	if folders, err = share.WithMainGits(folders, folders, private); err != nil {
		return err
	}
	if record.Hide, err = share.Globs(request.Hide, folders); err != nil {
		return err
	}
	if record.Show, err = share.AmendShown(nil, request.Show, nil, folders); err != nil {
		return err
	}
	f.nameWorkspace(record)
	record.Folders, record.ShareDeps = f.orWorkspace(*record, folders), request.ShareDeps
	if err := f.checkMountable(*record); err != nil {
		return err
	}
	return f.fitToDisks(f.Sandbox.Manager.Context(), record, "", request.Folders, nil)
}

// checkMountable refuses what only a container's mounts can hold to.
func (f *Shares) checkMountable(record store.Sandbox) error {
	copied := slices.ContainsFunc(record.Folders, func(folder api.Folder) bool { return folder.Mode == api.Copy })
	if !f.Sandbox.Can().Mount && (copied || len(record.Hide) > 0) {
		return api.Errorf(api.CodeInvalid, "With host isolation a command reaches your real files, so none can be hidden or copied.").
			Then("Use a container.")
	}
	for _, folder := range record.Folders {
		switch own := folder.Path == f.workspace(record); {
		case !f.Sandbox.Can().Apart || folder.Sent != "":
		case !own:
			return api.Errorf(api.CodeInvalid, "A cluster has no folders of its own to share, and none can be live there.").
				Then("Share a folder of your computer, which is sent as a copy.")
		case len(record.Hide) > 0:
			return api.Errorf(api.CodeInvalid, "On a cluster nothing can be hidden in a sandbox's own workspace.").Then("Leave --hide out.")
		}
	}
	return nil
}

// Fit refuses a folder that the engine cannot see, or that holds what controls it.
func (f *Shares) Fit(_ context.Context, request api.CreateSandbox, record *store.Sandbox, on sandbox.Engine) error {
	if err := checkVisible(on, record.Folders); err != nil {
		return err
	}
	_, err := share.Resolve(request.Folders, []string{on.Info.Socket, on.Info.Storage})
	return err
}

func checkVisible(on sandbox.Engine, folders []api.Folder) error {
	viewer, limited := on.Engine.(interface{ Sees(path string) error })
	for _, folder := range folders {
		// A folder that does not exist is refused elsewhere, in better words.
		if path, missing := share.Locate(folder.Path); limited && missing == nil && folder.Mode != api.Copy {
			if err := viewer.Sees(path); err != nil {
				return err
			}
		}
	}
	return nil
}

// Prepare implements sandbox.Feature. It comes before all that needs the folders to be there.
func (f *Shares) Prepare(ctx context.Context, spec *engine.Spec) error {
	if _, noMounter := sandbox.Ability[engine.Mounter](ctx, f.Sandbox); api.HasCode(noMounter, api.CodeInvalid) {
		f.Sandbox.Note(func(r *store.Sandbox) { r.MadeWith = nil })
	}
	record := f.Sandbox.Record()
	if err := share.CheckNested(record.Folders); err != nil { // they may have moved to another disk
		return err
	}
	spec.Mounts = append(spec.Mounts, f.Masks.mountsOf(f.Masks.toMakeWith(record))...)
	if record.Phase == store.Creating {
		return f.makeWorkspace(record)
	}
	return nil
}

// Greet implements sandbox.Feature.
func (f *Shares) Greet(hello *link.Hello) error {
	for _, folder := range f.Sandbox.Record().Folders {
		hello.Shares = append(hello.Shares, api.Folder{Path: f.Sandbox.Inside(folder.Path), Mode: folder.Shown().Mode})
	}
	return nil
}

// Linked implements sandbox.Feature.
func (f *Shares) Linked(ctx context.Context, l *sandbox.Link) (err error) {
	if l.NewGuest {
		err = f.Masks.noteContainer()
	} else if f.Sandbox.Record().Refolding {
		err = f.finishRefolding(ctx)
	}
	if err != nil {
		return err
	}
	return f.clearMountPoints(ctx, l)
}

// clearMountPoints removes the empty ones that earlier folders have left.
func (f *Shares) clearMountPoints(ctx context.Context, l *sandbox.Link) error {
	s, record := f.Sandbox, f.Sandbox.Record()
	if len(record.Unshared) == 0 {
		return nil
	}
	points := slices.DeleteFunc(slices.Clone(record.Unshared), func(path string) bool {
		// There the path is the person's own folder.
		return !s.Can().Mount || mayBeImages(path) || slices.ContainsFunc(record.Folders, func(folder api.Folder) bool {
			return subpath.Slash.Within(s.Inside(folder.Path), path)
		})
	})
	if len(points) > 0 {
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		_, _ = l.Script(ctx, link.Run{Argv: append([]string{"rmdir", "--"}, points...), Root: true}, io.Discard) // an empty folder does no harm
	}
	return s.Save(func(r *store.Sandbox) { r.Unshared = nil })
}

// Describe implements sandbox.Feature.
func (f *Shares) Describe(status sandbox.Status, described *api.Sandbox) {
	record := status.Record
	for _, folder := range record.Folders {
		described.Folders = append(described.Folders, folder.Shown())
	}
	described.Hide, described.Show, described.ShareDeps = append([]string{}, record.Hide...), record.Show, record.ShareDeps
	described.Workspace = len(record.Folders) > 0 && record.Folders[0].Path == f.workspace(record)
}
