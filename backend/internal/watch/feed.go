// Package watch tells which paths in a folder have changed. All subscribers to a folder share one watcher.
//
// No system reports a write through a memory map that stays open, a write through a hard link in
// another folder, or a new mount. Whoever must not miss those reads everything now and then.
package watch

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"sync/atomic"
)

// A feed that has collected more than this says All instead.
const (
	maxPaths     = 20_000
	maxPathBytes = 4 << 20
)

// Changes is what has changed in a folder.
type Changes struct {
	// Paths are the entries that were made, removed, renamed, written or had their attributes
	// changed: relative, with slashes, sorted, each once. A folder stands for all below it.
	Paths []string
	// All means that anything may have changed. Paths is empty then.
	All bool
	// Unwatched are the folders that Take names only because it cannot know, where "." is the whole folder.
	Unwatched []string
}

// Feed collects the changes for one subscriber. Its methods may be called from any goroutine.
type Feed struct {
	watcher  *watcher
	folder   string
	identity fs.FileInfo
	enter    func(relative string) bool
	ready    chan struct{}
	moved    atomic.Bool
	// listens is set by the first Ready or Noticed. Only such a feed has a use for the background scan.
	listens atomic.Bool

	// The watcher's lock guards the rest.
	paths  map[string]bool
	bytes  int
	all    bool
	closed bool
}

// Subscribe watches a folder, and returns once the watches are in place. A folder that is not there counts as moved.
//
// enter says which subfolders the subscriber cares about, and nil means all. One that it refuses is
// still reported when it is made, renamed or removed. enter is called from any goroutine with the
// watcher locked, so it must not call a feed, or wait for a lock that is held around such a call.
func Subscribe(folder string, enter func(relative string) bool) *Feed {
	if enter == nil {
		enter = func(string) bool { return true }
	}
	w := acquire(folder)
	f := &Feed{watcher: w, folder: folder, identity: w.identity, enter: enter, ready: make(chan struct{}, 1)}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.source.drain()
	w.feeds = append(slices.Clip(w.feeds), f)
	w.source.update()
	return f
}

// Take returns what has changed since the last Take or Noticed, and never waits for events. It is complete:
// every change whose system call returned before the call is in it. So subfolders that cannot be
// watched are in it every time, and it says All where events arrive late (Windows) or never (macOS).
func (f *Feed) Take() Changes {
	moved := f.Moved()
	w := f.watcher
	w.mu.Lock()
	defer w.mu.Unlock()
	w.source.drain()
	unwatched := w.source.incomplete(f)
	if moved || f.closed {
		unwatched = []string{"."}
	}
	for _, folder := range unwatched {
		f.record(folder)
	}
	changes := f.flush()
	changes.Unwatched = unwatched
	return changes
}

// Noticed is Take without the promise to be complete, for subscribers that react to paths. Where Take would
// only guess, it has what late events and the background scan have found so far. The rest follows, with Ready.
func (f *Feed) Noticed() Changes {
	f.listens.Store(true)
	moved := f.Moved()
	w := f.watcher
	w.mu.Lock()
	defer w.mu.Unlock()
	w.source.drain()
	f.all = f.all || moved
	return f.flush()
}

// Ready gets a value soon after there is something new. It is never closed.
func (f *Feed) Ready() <-chan struct{} {
	f.listens.Store(true)
	return f.ready
}

// Refresh asks enter about every folder again, for a subscriber whose rules have changed.
// It does not report the folders that it starts to watch: read those afterwards.
func (f *Feed) Refresh() {
	w := f.watcher
	w.mu.Lock()
	defer w.mu.Unlock()
	w.source.drain()
	w.source.update()
}

// Moved reports whether the path has stopped leading to the folder that was subscribed to. It then stays true.
func (f *Feed) Moved() bool {
	if f.moved.Load() {
		return true
	}
	if now, err := os.Stat(f.folder); err == nil && os.SameFile(now, f.identity) {
		return false
	}
	f.setMoved()
	return true
}

func (f *Feed) setMoved() {
	f.moved.Store(true)
	f.signal()
}

// Close ends the subscription. The watcher ends with its last one.
func (f *Feed) Close() {
	w := f.watcher
	w.mu.Lock()
	if f.closed {
		w.mu.Unlock()
		return
	}
	w.source.drain()
	f.closed = true
	w.feeds = slices.DeleteFunc(slices.Clone(w.feeds), func(other *Feed) bool { return other == f })
	if len(w.feeds) > 0 {
		w.source.leave(f)
	}
	w.mu.Unlock()
	w.release()
}

// wants reports whether the subscriber enters a folder and all that lead to it.
func (f *Feed) wants(folder string) bool {
	return folder == "." || f.wants(path.Dir(folder)) && f.enter(folder)
}

// report notes a change, where "." is the whole folder, and wakes the subscriber.
func (f *Feed) report(relative string) {
	f.record(relative)
	f.signal()
}

func (f *Feed) record(relative string) {
	switch {
	case f.all || f.paths[relative]:
	case relative == "." || len(f.paths) >= maxPaths || f.bytes >= maxPathBytes:
		f.all, f.paths = true, nil
	default:
		if f.paths == nil {
			f.paths = map[string]bool{}
		}
		f.paths[relative] = true
		f.bytes += len(relative)
	}
}

func (f *Feed) signal() {
	select {
	case f.ready <- struct{}{}:
	default:
	}
}

func (f *Feed) flush() Changes {
	changes := Changes{All: f.all}
	if !f.all {
		changes.Paths = slices.Sorted(maps.Keys(f.paths))
	}
	f.paths, f.bytes, f.all = nil, 0, false
	return changes
}
