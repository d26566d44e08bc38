package mask

import (
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/internal/watch"
)

const (
	editsAtOnce   = 100
	maxRemembered = 20_000
)

// PassOnEdits tells of each edit in the live folders, by its path inside, until ctx ends.
// It is for an engine in a VM, where file watchers hear nothing of the computer's edits.
func PassOnEdits(ctx context.Context, folders []api.Folder, tell func(ctx context.Context, paths []string)) {
	for _, folder := range folders {
		if folder.Mode != api.Live || folder.GitOf != "" {
			continue
		}
		e := &edits{folder: folder.Path, folders: folders, told: map[string][2]int64{}}
		feed := watch.Subscribe(folder.Path, func(relative string) bool { return isWatched(path.Base(relative)) })
		go func() {
			defer feed.Close()
			for {
				select {
				case <-ctx.Done():
					return
				case <-feed.Ready():
					for batch := range slices.Chunk(e.list(ctx, feed.Noticed()), editsAtOnce) {
						tell(ctx, batch)
					}
				}
			}
		}()
	}
}

func isWatched(name string) bool { return name != ".git" && !share.IsDependencies(name) }

type edits struct {
	folder  string
	folders []api.Folder
	// told has the size and time of each path when it was last passed on, since that may itself be reported as a change.
	told map[string][2]int64
}

func (e *edits) list(ctx context.Context, changes watch.Changes) (inside []string) {
	if len(e.told) > maxRemembered {
		clear(e.told)
	}
	add := func(path string) (isFolder bool) {
		info, err := os.Lstat(path)
		at := share.Innermost(e.folders, path)
		if err != nil || at < 0 || e.folders[at].Path != e.folder || path != e.folder && !isWatched(info.Name()) {
			return false
		}
		if now := [2]int64{info.Size(), info.ModTime().UnixNano()}; e.told[path] != now {
			e.told[path], inside = now, append(inside, share.Inside(runtime.GOOS, path))
		}
		return info.IsDir()
	}
	if changes.All {
		add(e.folder)
	}
	for _, relative := range changes.Paths {
		path := filepath.Join(e.folder, relative)
		_, met := e.told[path]
		if !exists(path) {
			delete(e.told, path)
			if share.InPlace(e.folders, path) && isWatched(filepath.Base(path)) {
				inside = append(inside, share.Inside(runtime.GOOS, path)) // so that the VM forgets it
			}
			add(filepath.Dir(path)) // whose watchers then look for what has gone
		} else if add(path) && !met {
			share.Walk(ctx, path, func(path string, _ fs.DirEntry) bool { return len(inside) < maxRemembered && add(path) })
		}
	}
	return inside
}
