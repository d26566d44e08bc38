package checkpoint

import (
	"os"
	"path/filepath"
	"sync"

	"paddock/backend/internal/cachedir"
	"paddock/backend/internal/watch"
)

// follower holds a folder's feed of changes while any sandbox runs on it.
type follower struct {
	mu        sync.Mutex // guards feed and listeners. It is not the Folder's, which a scan holds.
	feed      *feed
	listeners map[*func()]bool
}

type feed struct {
	*watch.Feed
	closed chan struct{}
	// unwatched has the folders that looked as if scans would leave them out. One that they hold after all is always looked at.
	unwatched sync.Map
}

// Follow watches a folder until stop is called, so that a scan can cost what has changed and not what exists.
// It calls changed, which must not wait, when there may be something new to record.
func (s *Store) Follow(path string, filter *Filter, changed func()) (stop func()) {
	l := &s.folder(path).follower
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.feed == nil || l.feed.Moved() {
		l.feed.close()
		l.feed = subscribe(path, filter)
		go l.relay(l.feed)
	}
	if l.listeners == nil {
		l.listeners = map[*func()]bool{}
	}
	l.listeners[&changed] = true
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if delete(l.listeners, &changed); len(l.listeners) == 0 {
			l.feed.close()
			l.feed = nil
		}
	}
}

func subscribe(path string, filter *Filter) *feed {
	f := &feed{closed: make(chan struct{})}
	f.Feed = watch.Subscribe(path, func(relative string) bool {
		_, untagged := os.Lstat(filepath.Join(path, filepath.FromSlash(relative), cachedir.TagFile))
		if untagged == nil || filepath.Base(relative) == cachedir.Python || filter.isPrivate(relative) {
			f.unwatched.Store(relative, nil)
			return false
		}
		f.unwatched.Delete(relative)
		return true
	})
	return f
}

func (f *feed) close() {
	if f != nil {
		close(f.closed)
		f.Close()
	}
}

func (f *feed) skips(folder string) bool {
	if f == nil {
		return false
	}
	_, skipped := f.unwatched.Load(folder)
	return skipped
}

func (l *follower) relay(from *feed) {
	for {
		select {
		case <-from.Ready():
			l.announce()
		case <-from.closed:
			return
		}
	}
}

func (l *follower) announce() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for changed := range l.listeners {
		(*changed)()
	}
}

// take returns the feed, which is nil if there is none, and what has changed since the last scan.
func (l *follower) take() (*feed, watch.Changes) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.feed == nil {
		return nil, watch.Changes{All: true}
	}
	return l.feed, l.feed.Take()
}
