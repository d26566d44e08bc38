package diskcap

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/subpath"
	"paddock/backend/link"
)

// checkDeletable refuses a path that is not the sandbox's alone, or that holds all of it.
func (s Site) checkDeletable(name string) error {
	switch {
	case !path.IsAbs(name) || strings.ContainsRune(name, 0) || len(name) > 4096:
		return api.Errorf(api.CodeInvalid, "%.200q is not a full path.", name).Then("Write it as it is inside, such as /tmp/build.")
	case slices.ContainsFunc(s.Mounts, func(mount string) bool { return subpath.Slash.Within(mount, path.Clean(name)) }):
		return api.Errorf(api.CodeInvalid, "%.200q is in a shared folder or a copy, where Paddock deletes nothing.", name).
			Then("Delete it on the computer, or start the sandbox and delete it inside.")
	case subpath.Slash.Within(path.Clean(name), link.HomeDir):
		return api.Errorf(api.CodeInvalid, "%.200q holds the sandbox's whole home.", name).Then("Name what is below it.")
	}
	return nil
}

// delete removes the files that the sandbox has written below e.Delete. It finds them in the
// sandbox's own places, so that the image's files stay, and removes them as a process inside
// would, since a layer must not be changed from below. That works while all inside is frozen.
func (e surveyRequest) delete(ctx context.Context, containerRoot string) {
	if len(e.Delete) == 0 {
		return
	}
	top, err := os.OpenRoot(containerRoot)
	if err != nil {
		return
	}
	defer top.Close()
	for _, place := range e.Site.Places {
		if place.Kind == api.DiskRoot || place.Kind == api.DiskHome {
			written, _ := os.OpenRoot(place.Path)
			// Through top, since a symlink that the agent has put on the way would lead to the computer's own files.
			shown, _ := top.OpenRoot("." + place.Inside)
			e.deleteIn(ctx, written, shown, place.Inside)
		}
	}
}

// deleteIn takes over two views of one folder, each nil if it could not be opened.
// It leaves folders and empty files: from out here, removing one would undo a mount on it.
func (e surveyRequest) deleteIn(ctx context.Context, written, shown *os.Root, inside string) {
	for _, view := range []*os.Root{written, shown} {
		if view != nil {
			defer view.Close()
		}
	}
	if written == nil || shown == nil {
		return
	}
	each(ctx, written, func(info fs.FileInfo) {
		name := path.Join(inside, info.Name())
		doomed := slices.ContainsFunc(e.Delete, func(target string) bool { return subpath.Slash.Within(target, name) })
		onTheWay := slices.ContainsFunc(e.Delete, func(target string) bool { return subpath.Slash.Within(name, path.Clean(target)) })
		if !doomed && !onTheWay || slices.Contains(e.Site.Mounts, name) || name == link.HomeDir {
			return
		}
		there, err := shown.Lstat(info.Name())
		switch file := factsOf(name, info); {
		case err != nil:
		case info.IsDir() && there.IsDir():
			writtenBelow, _ := written.OpenRoot(info.Name())
			shownBelow, _ := shown.OpenRoot(info.Name())
			e.deleteIn(ctx, writtenBelow, shownBelow, name)
		case doomed && info.Mode().IsRegular() && there.Mode().IsRegular() && file.bytes > 0:
			// Emptied first, since a paused program may have it open.
			if file.links == 1 {
				if emptied, err := shown.OpenFile(info.Name(), os.O_WRONLY|os.O_TRUNC|noWait, 0); err == nil {
					emptied.Close()
				}
			}
			_ = shown.Remove(info.Name()) // the survey that follows shows what is left
		}
	})
}
