package share

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
)

const (
	maxMasks      = 5000
	maxMasksShown = 100
	// A private folder that the person deletes is made anew after this long, so that their `rm -r` can finish.
	remakeDelay = time.Second
)

// Keeper keeps a running sandbox's masks and private folders mounted. The
// computer can undo either, by replacing the file or folder that it covers.
type Keeper struct {
	Folders []api.Folder
	Hide    []string
	Private []string
	Mounter OpenMounter
	// PassOn is set where the engine runs in a VM. It is given the computer's edits, by their paths inside.
	PassOn func(ctx context.Context, paths []string)
	// Report is told what is masked, and what is wrong with private folders.
	Report func(api.Covers)

	masks   map[string]bool
	mounter *mounter
	watcher *watcher
}

// Start lays the covers. It fails if a file cannot be hidden; otherwise Run must follow.
func (k *Keeper) Start(ctx context.Context) error {
	var roots, paths []string
	for _, folder := range k.Folders {
		if folder.Mode != api.Copy && len(k.Hide)+len(k.Private) > 0 || folder.Mode == api.Live && k.PassOn != nil {
			roots = append(roots, folder.Path)
		}
	}
	if k.masks = map[string]bool{}; len(roots) == 0 {
		k.Report(api.Covers{})
		return nil
	}
	k.watcher, paths = watch(ctx, roots, k.enters, k.PassOn != nil || runtime.GOOS != "linux")
	k.note(paths)
	MakePrivate(k.Folders, k.Private)
	err := k.lay(ctx)
	if err != nil {
		k.watcher.close()
		k.mounter.close()
	}
	return err
}

// Run keeps the covers in place until ctx ends, or returns why a file is no longer hidden.
func (k *Keeper) Run(ctx context.Context) error {
	if k.watcher == nil {
		return nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer func() { k.mounter.close() }()
	changes := make(chan []string)
	go func() {
		defer k.watcher.close()
		for ctx.Err() == nil {
			select {
			case changes <- k.watcher.next(ctx):
			case <-ctx.Done():
			}
		}
	}()
	var remake <-chan time.Time
	for {
		var paths []string
		due := false
		select {
		case <-ctx.Done():
			return nil
		case <-k.mounter.ended():
			k.mounter.close()
			k.mounter, due = nil, true
		case <-remake:
			MakePrivate(k.Folders, k.Private) // the watcher reports what that makes
		case paths = <-changes:
			if due = k.note(paths); slices.ContainsFunc(paths, k.isPrivate) {
				remake = time.After(remakeDelay)
			}
		}
		if due {
			if err := k.lay(ctx); err != nil && ctx.Err() == nil {
				return err
			}
		}
		k.passOn(ctx, paths)
	}
}

func (k *Keeper) isPrivate(path string) bool {
	_, found := slices.BinarySearch(k.Private, path)
	return found
}

// enters reports whether anything in a folder can matter.
func (k *Keeper) enters(folder string) bool {
	switch at := position(k.Folders, folder); {
	case at >= 0 && k.Folders[at].Mode == api.Copy, k.isPrivate(folder), hiddenIn(k.Folders, k.Hide, folder):
		return false
	case filepath.Base(folder) == ".git":
		return slices.ContainsFunc(k.Hide, func(glob string) bool { return strings.Contains(glob, ".git/") })
	case len(k.Hide) > 0:
		return true
	case k.PassOn != nil && !IsDependencies(filepath.Base(folder)):
		return true
	}
	below, _ := slices.BinarySearch(k.Private, folder+string(filepath.Separator))
	return below < len(k.Private) && holds(folder, k.Private[below])
}

// note takes in paths that have changed, and reports whether the covers need laying.
func (k *Keeper) note(paths []string) (due bool) {
	for _, path := range paths {
		if hiddenIn(k.Folders, k.Hide, path) {
			// No mount lies on a link, so the mask goes on what it leads to.
			path = realPath(path)
			if InPlace(k.Folders, path) && position(k.Folders, path) < 0 {
				k.masks[path] = true
			}
		}
		due = due || k.masks[path] || k.isPrivate(path) && exists(path)
	}
	return due
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (k *Keeper) passOn(ctx context.Context, paths []string) {
	if k.PassOn == nil {
		return
	}
	var inside []string
	for _, path := range paths {
		if at := innermost(k.Folders, path); at >= 0 && k.Folders[at].Mode == api.Live && filepath.Base(path) != ".git" {
			if !exists(path) {
				path = filepath.Dir(path) // whose watchers then look for what has gone
			}
			inside = append(inside, Inside(runtime.GOOS, path))
		}
	}
	slices.Sort(inside)
	for batch := range slices.Chunk(slices.Compact(inside), 100) {
		k.PassOn(ctx, batch)
	}
}
