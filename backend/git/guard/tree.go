package guard

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"paddock/backend/internal/watch"
)

// maxPath is the longest path that git can use.
const maxPath = 4096

// tree knows where in a shared folder the repositories are. It reads each
// directory once, and again only when that has changed.
type tree struct {
	path   string
	root   *os.Root
	feed   feed
	top    *directory
	places map[string]signs // by path
	news   bool             // places has changed
	queue  []*directory     // to be read
	polled []*directory     // to be read if their stamps differ, since no event would tell
}

// feed says what has changed in a folder.
type feed interface {
	Take() watch.Changes
	Close()
}

type directory struct {
	name                 string // from the top
	children             map[string]*directory
	stamp                stamp
	queued, polled, gone bool
}

func openRoot(path string) (*os.Root, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	if resolved != path {
		return nil, errors.New("it has become a link")
	}
	first, err := os.OpenRoot(path + string(filepath.Separator)) // with the slash, a pipe is refused
	if err != nil {
		return nil, err
	}
	defer first.Close()
	// On Windows the first would keep the person from renaming or deleting the folder. What is opened through it does not.
	return first.OpenRoot(".")
}

func openTree(path string, subscribe func(folder string) feed) (*tree, error) {
	root, err := openRoot(path)
	if err != nil {
		return nil, err
	}
	t := &tree{path: path, root: root, feed: subscribe(path), top: &directory{name: "."}, places: map[string]signs{}}
	t.enqueue(t.top)
	return t, nil
}

func (t *tree) close() {
	t.feed.Close()
	t.root.Close()
}

func (t *tree) enqueue(dir *directory) {
	if !dir.queued {
		dir.queued, t.queue = true, append(t.queue, dir)
	}
}

func (t *tree) poll(dir *directory) {
	if !dir.polled {
		dir.polled, t.polled = true, append(t.polled, dir)
	}
}

// each visits a directory, which may be nil, and all below it.
func (dir *directory) each(visit func(*directory)) {
	if dir != nil {
		visit(dir)
		for _, child := range dir.children {
			child.each(visit)
		}
	}
}

// find returns the directory at a path of the feed's, or nil if none is known there.
func (t *tree) find(relative string) *directory {
	dir := t.top
	for name := range strings.SplitSeq(relative, "/") {
		if dir != nil && name != "." {
			dir = dir.children[name]
		}
	}
	return dir
}

// refresh polls for one span of time and reads for another, and leaves the rest to the next call.
func (t *tree) refresh(polling, reading time.Duration) {
	t.note(t.feed.Take())
	for start := time.Now(); len(t.polled) > 0 && time.Since(start) < polling; {
		dir := t.polled[0]
		if t.polled, dir.polled = t.polled[1:], false; !dir.gone && t.differs(dir) {
			t.enqueue(dir)
		}
	}
	for start := time.Now(); len(t.queue) > 0 && time.Since(start) < reading; {
		dir := t.queue[0]
		if t.queue, dir.queued = t.queue[1:], false; !dir.gone {
			t.read(dir)
		}
	}
}

// note queues the directories that changes may have touched. Of files, only those that git looks for matter.
func (t *tree) note(changes watch.Changes) {
	unwatched := map[string]bool{}
	for _, folder := range changes.Unwatched {
		unwatched[folder] = true
		t.find(folder).each(t.poll)
	}
	if changes.All && !unwatched["."] {
		t.top.each(t.enqueue)
	}
	for _, relative := range changes.Paths {
		parent, known := t.find(path.Dir(relative)), t.find(relative)
		switch {
		case parent == nil: // which is new, and is read whole
		case known != nil && unwatched[relative]:
			t.poll(parent)
		case known != nil || signOf(path.Base(relative)) != 0 || !parent.queued && t.isDir(relative):
			t.enqueue(parent)
			known.each(t.enqueue)
		}
	}
}

func (t *tree) isDir(relative string) bool {
	info, err := t.root.Lstat(filepath.FromSlash(relative))
	return err == nil && info.IsDir()
}

func (t *tree) read(dir *directory) {
	var entries []fs.DirEntry
	var found signs
	info, err := t.root.Lstat(dir.name)
	if err == nil && info.IsDir() {
		dir.stamp = stampOf(info).ifOldEnough()
		file, err := openSame(t.root, dir.name, info)
		if err == nil {
			entries, err = entriesOf(file)
			file.Close()
		}
		if errors.Is(err, fs.ErrPermission) {
			// Past the root, which goes through no folder that it cannot list.
			if _, err := os.Lstat(filepath.Join(t.path, dir.name, ".git")); !errors.Is(err, fs.ErrPermission) {
				found = isClosed
			}
		} else if err != nil {
			dir.stamp = stamp{}
			t.poll(dir) // to try again
		}
	}
	before := dir.children
	dir.children = nil
	for _, entry := range entries {
		found |= signOf(entry.Name())
		if !entry.IsDir() || len(dir.name)+len(entry.Name()) > maxPath {
			continue
		}
		child, known := before[entry.Name()]
		if delete(before, entry.Name()); !known {
			child = &directory{name: filepath.Join(dir.name, entry.Name())}
		}
		if dir.children == nil {
			dir.children = map[string]*directory{}
		}
		if dir.children[entry.Name()] = child; !known || t.differs(child) {
			t.enqueue(child)
		}
	}
	for _, child := range before {
		child.each(t.forget)
	}
	t.mark(dir, found)
}

// differs decides only whether to read, so it can do without the root, which costs a call for each step.
func (t *tree) differs(dir *directory) bool {
	info, err := os.Lstat(filepath.Join(t.path, dir.name))
	return err != nil || stampOf(info) != dir.stamp
}

func (t *tree) forget(dir *directory) {
	dir.gone = true
	t.mark(dir, 0)
}

func (t *tree) mark(dir *directory, found signs) {
	if found&(hasDotGit|isClosed) == 0 && !found.isGitDir() {
		found = 0
	}
	path := filepath.Join(t.path, dir.name)
	t.news = t.news || t.places[path] != found
	if t.places[path] = found; found == 0 {
		delete(t.places, path)
	}
}
