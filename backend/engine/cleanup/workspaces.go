package cleanup

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/internal/removeall"
)

// workspace is the folder of a sandbox that was given none. It outlives that sandbox if it holds anything.
type workspace struct {
	// name is PROJECT/SANDBOX.
	name, path string
}

// unusedWorkspaces lists those that no sandbox shares.
func (c *Cleaner) unusedWorkspaces() (unused []workspace) {
	top := c.Loader.Home().Workspaces()
	names, _ := fs.Glob(os.DirFS(top), "*/*") // only a bad pattern fails
	// After the folders, so that the workspace of a sandbox that is made meanwhile does not pass for unused.
	sandboxes := c.Sandboxes.Holdings()
	for _, name := range names {
		folder := filepath.Join(top, filepath.FromSlash(name))
		shared := slices.ContainsFunc(sandboxes, func(sandbox Sandbox) bool { return slices.Contains(sandbox.Folders, folder) })
		if info, err := os.Lstat(folder); err == nil && info.IsDir() && !shared {
			unused = append(unused, workspace{name, folder})
		}
	}
	return unused
}

func (c *Cleaner) sortWorkspaces(s *survey) {
	for _, w := range c.unusedWorkspaces() {
		it := &item{precious: true, remove: func(ctx context.Context, _ bool) error { return c.removeWorkspace(ctx, s.sites, w) }}
		it.Name, it.Size, it.Detail = w.name, sizeOf(w.path), "at "+w.path
		s.add(api.StoredWorkspace, w.name, it)
	}
}

// removeWorkspace takes its checkpoints too: they hold the same files, and would show in the next workspace at that path.
func (c *Cleaner) removeWorkspace(ctx context.Context, sites []*contents, w workspace) error {
	err := removeall.Folder(w.path)
	why := "No engine answers."
	for _, at := range sites {
		if !errors.Is(err, fs.ErrPermission) {
			break
		}
		if failure := c.scrub(ctx, at, w.path); failure != nil {
			why = api.AsError(failure).Message
		}
		err = removeall.Folder(w.path)
	}
	if errors.Is(err, fs.ErrPermission) {
		return api.Errorf(api.CodeConflict, "The workspace %s holds files that only a container's root can delete. %s", w.name, why).
			Then("Try again, or delete %s as an administrator.", w.path)
	} else if err != nil {
		return err
	}
	return c.Sandboxes.CheckpointStore().Forget(w.path)
}

// scrub needs an image with a shell: the prepared one, or else one that a sandbox runs on.
func (c *Cleaner) scrub(ctx context.Context, at *contents, folder string) error {
	info, err := at.Info(ctx)
	if err != nil {
		return err
	}
	_, image, err := c.Images.Ready(ctx, at.Engine, agent.Definition{})
	for _, sandbox := range c.Sandboxes.Holdings() {
		if err != nil && slices.ContainsFunc(at.images, func(object engine.Object) bool { return object.ID == sandbox.ImageID }) {
			image, err = sandbox.ImageID, nil
		}
	}
	if err != nil {
		return err
	}
	return c.Loader.Scrub(ctx, at.Engine, info.Arch, launch.Task{Image: image}, folder)
}
