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
		it := &item{precious: true, remove: func(ctx context.Context, _ bool) error { return c.removeWorkspace(ctx, w) }}
		it.Name, it.Size, it.Detail = w.name, s.meter.folder(w.path), w.path
		s.add(api.StoredWorkspace, w.name, it)
	}
}

// removeWorkspace takes its checkpoints too: they hold the same files, and would show in the next workspace at that path.
func (c *Cleaner) removeWorkspace(ctx context.Context, w workspace) error {
	err := removeall.Folder(w.path)
	var why string
	used, _ := c.Engines.list() // the default one is tried all the same
	for _, endpoint := range append(slices.Clip(used), "") {
		if !errors.Is(err, fs.ErrPermission) {
			break
		}
		if failure := c.scrub(ctx, endpoint, w.path); failure != nil {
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

func (c *Cleaner) scrub(ctx context.Context, endpoint, folder string) error {
	eng, err := c.Engines.Reach(ctx, endpoint)
	if err != nil {
		return err
	}
	info, err := eng.Info(ctx)
	if err != nil {
		return err
	}
	_, image, err := c.Images.Ready(ctx, eng, agent.Definition{})
	if err != nil {
		return err
	}
	return c.Loader.Scrub(ctx, eng, info.Arch, launch.Task{Image: image}, folder)
}
