package share

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A watcher that polls rests at least this long, and nine times as long as it worked.
const shortestRest = 200 * time.Millisecond

// watcher reports the paths that appear, vanish or are replaced below some
// folders. One that polls reports edits too.
type watcher struct {
	roots []string
	enter func(folder string) bool
	// events is nil for one that polls. Only Linux watches a tree cheaply without cgo.
	events  *fsnotify.Watcher
	watched map[string]bool
	// exhausted is set when the system has no more watches to give. It polls from then on.
	exhausted bool

	stamps map[string]stamp
	rest   time.Duration
}

type stamp struct {
	modified, size int64
	mode           fs.FileMode
}

// watch starts to watch, and returns all paths that there are now.
func watch(ctx context.Context, roots []string, enter func(string) bool, poll bool) (*watcher, []string) {
	w := &watcher{roots: roots, enter: enter, watched: map[string]bool{}}
	if !poll {
		w.events, _ = fsnotify.NewBufferedWatcher(1024) // else it polls
	}
	return w, w.listAll(ctx)
}

func (w *watcher) close() {
	if w.events != nil {
		w.events.Close()
		w.events = nil
	}
}

// next waits for changes. It returns none once ctx has ended.
func (w *watcher) next(ctx context.Context) (paths []string) {
	for len(paths) == 0 && ctx.Err() == nil {
		if w.events == nil {
			select {
			case <-time.After(w.rest):
				paths = w.compare(ctx)
			case <-ctx.Done():
			}
			continue
		}
		select {
		case event := <-w.events.Events:
			paths = w.follow(ctx, event)
			for more := len(w.events.Events); more > 0; more-- {
				paths = append(paths, w.follow(ctx, <-w.events.Events)...)
			}
		case err := <-w.events.Errors:
			slog.Info("file events were dropped, so the folders are read again", "error", err)
			paths = w.listAll(ctx)
		case <-ctx.Done():
		}
		if w.exhausted {
			paths = w.listAll(ctx)
		}
	}
	return paths
}

func (w *watcher) follow(ctx context.Context, event fsnotify.Event) []string {
	if !event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename) {
		return nil
	}
	if event.Has(fsnotify.Rename) && w.watched[event.Name] {
		// A watch moves with its folder, and would go on to report the old path.
		for folder := range w.watched {
			if strings.HasPrefix(folder+"/", event.Name+"/") {
				_ = w.events.Remove(folder) // it may be gone
				delete(w.watched, folder)
			}
		}
	}
	delete(w.watched, event.Name)
	if info, err := os.Lstat(event.Name); err == nil && info.IsDir() && w.enter(event.Name) {
		return append(w.subscribe(ctx, event.Name), event.Name)
	}
	return []string{event.Name}
}

func (w *watcher) listAll(ctx context.Context) (paths []string) {
	for _, root := range w.roots {
		if w.events != nil && !w.exhausted {
			paths = append(paths, w.subscribe(ctx, root)...)
		}
	}
	if w.exhausted {
		w.exhausted = false
		w.close()
	}
	if w.events == nil {
		return w.compare(ctx)
	}
	return paths
}

// subscribe watches each folder before it reads it, so that nothing falls between the two.
func (w *watcher) subscribe(ctx context.Context, top string) (paths []string) {
	add := func(folder string) bool {
		w.watched[folder] = true
		w.exhausted = w.exhausted || errors.Is(w.events.Add(folder), syscall.ENOSPC)
		return !w.exhausted
	}
	add(top)
	walk(ctx, top, func(path string, entry fs.DirEntry) bool {
		paths = append(paths, path)
		return entry.IsDir() && w.enter(path) && add(path)
	})
	return paths
}

// compare returns what differs from the last time.
func (w *watcher) compare(ctx context.Context) (paths []string) {
	began, before := time.Now(), w.stamps
	w.stamps = make(map[string]stamp, len(before))
	for _, root := range w.roots {
		walk(ctx, root, func(path string, entry fs.DirEntry) bool {
			_, seen := w.stamps[path] // one root may lie in another
			info, err := entry.Info()
			if seen || err != nil {
				return false
			}
			now := stamp{info.ModTime().UnixNano(), info.Size(), info.Mode()}
			if old, known := before[path]; !known || old != now {
				paths = append(paths, path)
			}
			w.stamps[path] = now
			delete(before, path)
			return entry.IsDir() && w.enter(path)
		})
	}
	for gone := range before {
		paths = append(paths, gone)
	}
	w.rest = max(shortestRest, 9*time.Since(began))
	return paths
}
