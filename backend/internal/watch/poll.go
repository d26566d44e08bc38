package watch

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"
)

const (
	pollEvery = time.Second
	// maxPolled bounds a scan's memory. A folder with more entries is reported whole after each scan.
	maxPolled = 500_000
)

// scanTurn lets one scan run or rest at a time, so that all of them together use a tenth of a core.
var scanTurn = make(chan struct{}, 1)

// stamp differs when an entry has changed.
type stamp struct {
	size, modified int64
	inode          uint64
	mode           fs.FileMode
}

func stampOf(info fs.FileInfo) stamp {
	if info.IsDir() { // whose time changes with its entries, which speak for themselves
		return stamp{inode: inodeOf(info), mode: info.Mode()}
	}
	return stamp{size: info.Size(), modified: info.ModTime().UnixNano(), inode: inodeOf(info), mode: info.Mode()}
}

// startPolling starts the timer for what no event tells. The caller holds the lock.
func (w *watcher) startPolling() {
	if w.polling {
		return
	}
	w.polling = true
	go w.every(pollEvery, func() {
		w.mu.Lock()
		feeds := w.feeds
		w.mu.Unlock()
		w.checkMoved(feeds)
	})
	var known map[string]map[string]stamp
	go w.every(pollEvery, func() { known = w.poll(known) })
}

func (w *watcher) every(pause time.Duration, do func()) {
	for {
		select {
		case <-w.done:
			return
		case <-time.After(pause):
			do()
		}
	}
}

// poll reads the unwatched folders, reports how they differ from the last time, and returns their entries.
func (w *watcher) poll(before map[string]map[string]stamp) map[string]map[string]stamp {
	w.mu.Lock()
	folders := slices.Collect(maps.Keys(w.unwatched))
	w.mu.Unlock()
	if folders = slices.DeleteFunc(folders, func(folder string) bool { return !w.hasListener(folder) }); len(folders) == 0 {
		return nil
	}
	select {
	case scanTurn <- struct{}{}:
	case <-w.done:
		return nil
	}
	began := time.Now()
	defer func() { time.AfterFunc(9*time.Since(began), func() { <-scanTurn }) }()

	root, err := os.OpenRoot(w.folder)
	if err != nil {
		return before
	}
	defer root.Close()
	s, now := scan{watcher: w, room: maxPolled}, map[string]map[string]stamp{}
	for _, folder := range folders {
		s.entries = map[string]stamp{}
		s.read(root, filepath.FromSlash(folder), folder)
		changed := []string{folder}
		if s.room > 0 {
			now[folder] = s.entries
			if before[folder] != nil {
				changed = differences(before[folder], s.entries)
			}
		}
		w.mu.Lock()
		for _, relative := range changed {
			w.report(relative)
		}
		w.mu.Unlock()
	}
	return now
}

func differences(before, now map[string]stamp) (changed []string) {
	for relative, is := range now {
		if was, found := before[relative]; !found || was != is {
			changed = append(changed, relative)
		}
	}
	for relative := range before {
		if _, found := now[relative]; !found {
			changed = append(changed, relative)
		}
	}
	return changed
}

// scan is one reading of the unwatched folders.
type scan struct {
	watcher *watcher
	entries map[string]stamp
	room    int
}

func (s *scan) read(parent *os.Root, name, relative string) {
	expected, err := parent.Lstat(name)
	if err != nil || !expected.IsDir() || !s.watcher.hasListener(relative) {
		return
	}
	folder, err := parent.OpenRoot(name)
	if err != nil {
		return
	}
	defer folder.Close()
	if opened, err := folder.Stat("."); err != nil || !os.SameFile(opened, expected) {
		return // a symlink has taken its place
	}
	listing, err := folder.Open(".")
	if err != nil {
		return
	}
	defer listing.Close()
	for s.room > 0 && err == nil {
		var names []string
		names, err = listing.Readdirnames(1024)
		for _, name := range names {
			info, err := folder.Lstat(name)
			if err != nil {
				continue
			}
			entry := path.Join(relative, name)
			s.entries[entry] = stampOf(info)
			s.room--
			if info.IsDir() {
				s.read(folder, name, entry)
			}
		}
	}
}

func (w *watcher) hasListener(folder string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.ContainsFunc(w.feeds, func(f *Feed) bool { return f.listens.Load() && f.wants(folder) })
}
