package gitguard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// maxPath is the longest path that git can use.
const maxPath = 4096

// tree knows where in a shared folder the repositories are. It reads each
// directory once, and again only when that has changed.
type tree struct {
	path     string
	root     *os.Root
	notifier *notifier
	top      *directory
	places   map[string]signs // by path
	news     bool             // places has changed
	queue    []*directory
	watched  map[int]*directory
	polled   []*directory // those without a watch
	turn     int          // in polled
}

type directory struct {
	name                 string // from the top
	children             map[string]*directory
	stamp                stamp
	watch                int
	queued, polled, gone bool
}

func openTree(path string, notifier *notifier) (*tree, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err == nil && resolved != path {
		err = errors.New("it has become a link")
	}
	var root *os.Root
	if err == nil {
		root, err = os.OpenRoot(path + string(filepath.Separator)) // with the slash, a pipe is refused
	}
	if err != nil {
		notifier.close()
		return nil, err
	}
	t := &tree{path: path, root: root, notifier: notifier, top: &directory{name: "."}, places: map[string]signs{}, watched: map[int]*directory{}}
	t.enqueue(t.top)
	return t, nil
}

func (t *tree) close() {
	t.notifier.close()
	t.root.Close()
}

func (t *tree) enqueue(dir *directory) {
	if dir != nil && !dir.queued {
		dir.queued, t.queue = true, append(t.queue, dir)
	}
}

// refresh polls for one span of time and reads for another, and leaves the rest to the next call.
func (t *tree) refresh(polling, reading time.Duration) {
	if t.notifier.drain(func(watch int) { t.enqueue(t.watched[watch]) }) {
		for _, dir := range t.watched {
			t.enqueue(dir)
		}
	}
	for left, start := len(t.polled), time.Now(); left > 0 && time.Since(start) < polling; left-- {
		t.poll()
	}
	for start := time.Now(); len(t.queue) > 0 && time.Since(start) < reading; {
		dir := t.queue[0]
		if t.queue, dir.queued = t.queue[1:], false; !dir.gone {
			t.read(dir)
		}
	}
}

func (t *tree) poll() {
	t.turn %= len(t.polled)
	dir, last := t.polled[t.turn], len(t.polled)-1
	if dir.gone || dir.watch != 0 {
		dir.polled, t.polled[t.turn], t.polled = false, t.polled[last], t.polled[:last]
		return
	}
	if t.differs(dir) {
		t.enqueue(dir)
	}
	t.turn++
}

func (t *tree) read(dir *directory) {
	var entries []fs.DirEntry
	var found signs
	watch := 0
	info, err := t.root.Lstat(dir.name)
	if err == nil && info.IsDir() {
		dir.stamp = stampOf(info).ifSettled()
		file, err := openSame(t.root, dir.name, info)
		if err == nil {
			watch = t.notifier.add(file) // first, so that nothing falls between the two
			entries, err = entriesOf(file)
			file.Close()
		}
		if errors.Is(err, fs.ErrPermission) {
			// Past the root, which goes through no folder that it cannot list.
			if _, err := os.Lstat(filepath.Join(t.path, dir.name, ".git")); !errors.Is(err, fs.ErrPermission) {
				found = isClosed
			}
		} else if err != nil {
			watch, dir.stamp = 0, stamp{} // polling tries again
		}
	}
	replaced := watch != dir.watch
	t.setWatch(dir, watch)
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
		if dir.children[entry.Name()] = child; !known || replaced || t.differs(child) {
			t.enqueue(child)
		}
	}
	for _, child := range before {
		t.forget(child)
	}
	t.mark(dir, found)
}

// differs also notices another folder under a watched one's name, of which that watch says nothing.
// It decides only whether to read, so it can do without the root, which costs a call for each step.
func (t *tree) differs(dir *directory) bool {
	info, err := os.Lstat(filepath.Join(t.path, dir.name))
	return err != nil || stampOf(info) != dir.stamp
}

func (t *tree) setWatch(dir *directory, watch int) {
	// A folder that was moved keeps its watch, which then belongs to its new place.
	if watch != dir.watch && t.watched[dir.watch] == dir {
		delete(t.watched, dir.watch)
		t.notifier.remove(dir.watch)
	}
	if dir.watch = watch; watch != 0 {
		if other := t.watched[watch]; other != nil && other != dir {
			t.setWatchless(other)
		}
		t.watched[watch] = dir
	} else {
		t.setWatchless(dir)
	}
}

func (t *tree) setWatchless(dir *directory) {
	if dir.watch = 0; !dir.polled {
		dir.polled, t.polled = true, append(t.polled, dir)
	}
}

func (t *tree) forget(dir *directory) {
	dir.gone = true
	t.setWatch(dir, 0)
	t.mark(dir, 0)
	for _, child := range dir.children {
		t.forget(child)
	}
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
