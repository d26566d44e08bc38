package watch

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
)

// source is one system's way to learn of changes. The watcher is locked for each call.
type source interface {
	// update brings the watches in line with what the feeds want.
	update()
	// leave removes the watches that only this feed wanted.
	leave(f *Feed)
	// drain hands the feeds the events that are waiting.
	drain()
	// incomplete lists the folders whose changes the feed may not have heard of yet.
	incomplete(f *Feed) []string
	close()
}

// silent is the source where there are no events.
type silent struct{}

func (silent) update()                   {}
func (silent) leave(*Feed)               {}
func (silent) drain()                    {}
func (silent) incomplete(*Feed) []string { return []string{"."} }
func (silent) close()                    {}

// watcher watches one real folder for all its feeds.
type watcher struct {
	folder   string
	identity fs.FileInfo // nil if there was no folder
	users    int         // guarded by the registry's lock
	done     chan struct{}

	mu     sync.Mutex
	feeds  []*Feed // replaced, never changed in place
	source source
	// unwatched are the folders that the background scan reads, because no events come from them.
	unwatched map[string]bool
	polling   bool
}

var registry = struct {
	sync.Mutex
	watchers map[string]*watcher
}{watchers: map[string]*watcher{}}

func acquire(folder string) *watcher {
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	identity, _ := os.Stat(folder) // a missing folder is the same as no other, so it counts as moved
	registry.Lock()
	defer registry.Unlock()
	w := registry.watchers[folder]
	if w == nil || !os.SameFile(w.identity, identity) {
		os.SameFile(identity, identity) // Windows reads a file's number only when it is first compared
		w = &watcher{folder: folder, identity: identity, done: make(chan struct{}), unwatched: map[string]bool{}}
		registry.watchers[folder] = w
		w.mu.Lock()
		if w.source = openSource(w); w.source == nil {
			w.giveUpEvents()
		}
		w.mu.Unlock()
	}
	w.users++
	return w
}

func (w *watcher) release() {
	registry.Lock()
	w.users--
	last := w.users == 0
	if last && registry.watchers[w.folder] == w {
		delete(registry.watchers, w.folder)
	}
	registry.Unlock()
	if last {
		w.mu.Lock()
		defer w.mu.Unlock()
		close(w.done)
		w.source.close()
		w.source = silent{}
	}
}

// giveUpEvents leaves the whole folder to the background scan. The caller holds the lock.
func (w *watcher) giveUpEvents() {
	w.source, w.unwatched["."] = silent{}, true
	w.startPolling()
}

// report tells the feeds that care about the path's folder. The caller holds the lock.
func (w *watcher) report(relative string) {
	for _, f := range w.feeds {
		if f.wants(path.Dir(relative)) {
			f.report(relative)
		}
	}
}

// checkMoved wakes the feeds whose folder has moved, also if a symlink leads from its old path to the new one.
func (w *watcher) checkMoved(feeds []*Feed) {
	resolved, err := filepath.EvalSymlinks(w.folder)
	for _, f := range feeds {
		if !f.Moved() && err == nil && resolved != w.folder {
			f.setMoved()
		}
	}
}
