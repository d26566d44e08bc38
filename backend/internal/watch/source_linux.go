package watch

import (
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"paddock/backend/internal/spelling"
)

const (
	treeEvents = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB | unix.IN_EXCL_UNLINK
	// batchPause gathers a burst's events. It is too short for a writer to fill the kernel's queue.
	batchPause = 10 * time.Millisecond
	// retryEvery is how often folders without a watch get another try.
	retryEvery = 5 * time.Second
	// maxDepth bounds the descriptors that a walk holds open.
	maxDepth = 256
)

// node is a folder that some feed wants.
type node struct {
	parent   *node
	path     string
	feeds    []*Feed
	watch    int // 0 if it has none, and then it has no children
	children map[string]*node
}

// tree keeps a watch on each wanted folder. It never works out where a folder went: an event about
// a folder's name forgets all below that name, and what has the name after the batch is walked anew.
type tree struct {
	watcher *watcher
	inotify *inotify
	folder  *os.File // held open, so that no other folder can get its inode number
	root    *node
	byWatch map[int]*node
	// above are the watches on the folders that lead to the root.
	above map[int]bool
	// blind are the folders without a watch.
	blind   map[*node]bool
	retried time.Time
	// unused watches are removed after the batch, unless a walk has met their folders again.
	unused map[int]bool
}

func openSource(w *watcher) source {
	folder, err := os.OpenFile(w.folder, unix.O_PATH|unix.O_DIRECTORY, 0)
	if err != nil {
		return nil
	}
	t := &tree{
		watcher: w, folder: folder, byWatch: map[int]*node{}, above: map[int]bool{}, blind: map[*node]bool{}, unused: map[int]bool{},
	}
	if opened, err := folder.Stat(); err == nil && os.SameFile(opened, w.identity) && !spelling.IgnoresCase("linux", w.folder) {
		t.inotify = openInotify()
	}
	if t.inotify == nil {
		_ = folder.Close()
		return nil
	}
	t.watchAbove()
	go t.run()
	return t
}

// watchAbove hears when a folder on the way to the root is renamed, or the root is removed.
func (t *tree) watchAbove() {
	events := uint32(unix.IN_MOVE_SELF | unix.IN_MOVE | unix.IN_DELETE)
	for at := t.watcher.folder; at != "/"; events = unix.IN_MOVE_SELF {
		at = filepath.Dir(at)
		watch := 0
		if fd, err := unix.Open(at, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0); err == nil {
			watch = t.inotify.add(fd, events)
			_ = unix.Close(fd)
		}
		if t.above[watch] = true; watch == 0 {
			t.watcher.startPolling()
		}
	}
}

func (t *tree) run() {
	w := t.watcher
	for t.inotify.wait() {
		w.mu.Lock()
		w.source.drain()
		w.mu.Unlock()
		time.Sleep(batchPause)
	}
}

func (t *tree) update() {
	t.rebuild()
	t.removeUnused()
}

func (t *tree) leave(f *Feed) {
	var leave func(n *node)
	leave = func(n *node) {
		n.feeds = slices.DeleteFunc(slices.Clone(n.feeds), func(other *Feed) bool { return other == f })
		for name, child := range n.children {
			if leave(child); len(child.feeds) == 0 {
				t.forget(child)
				delete(n.children, name)
			}
		}
	}
	leave(t.root)
	t.removeUnused()
}

// rebuild walks the whole tree. The watches stay in place meanwhile, so no event is lost.
func (t *tree) rebuild() {
	wasBlind := t.blind
	t.blind = map[*node]bool{}
	t.forget(t.root)
	t.root = &node{path: ".", feeds: t.watcher.feeds}
	t.walk(t.root, int(t.folder.Fd()), ".")
	for n := range wasBlind { // it may have a watch now, which knows nothing of the time before
		n.report(n.path)
	}
}

func (t *tree) drain() {
	type entry struct {
		parent *node
		name   string
	}
	var renamed []entry
	var overflow, mayHaveMoved bool
	t.inotify.read(func(watch int, mask uint32, name string) {
		overflow = overflow || mask&unix.IN_Q_OVERFLOW != 0
		mayHaveMoved = mayHaveMoved || t.above[watch]
		n := t.byWatch[watch]
		switch {
		case n == nil:
		case mask&unix.IN_UNMOUNT != 0:
			overflow = true
		case name != "":
			n.report(path.Join(n.path, name))
			child := n.children[name]
			if mask&unix.IN_ISDIR != 0 && (mask&(unix.IN_CREATE|unix.IN_DELETE|unix.IN_MOVE) != 0 || t.blind[child]) {
				t.forget(child)
				delete(n.children, name)
				renamed = append(renamed, entry{n, name})
			}
		case n == t.root:
			n.report(".")
		}
	})
	if overflow {
		t.rebuild()
		t.root.report(".")
	}
	for _, e := range renamed {
		if t.byWatch[e.parent.watch] == e.parent && e.parent.children[e.name] == nil {
			t.walkPath(e.parent.newChild(e.name))
		}
	}
	t.removeUnused()
	t.retryBlind()
	if mayHaveMoved || overflow {
		t.watcher.checkMoved(t.watcher.feeds)
	}
}

func (t *tree) retryBlind() {
	if len(t.blind) == 0 || time.Since(t.retried) < retryEvery || spareWatches().Load() <= 0 {
		return
	}
	t.retried = time.Now()
	var blind []*node
	for n := range t.blind {
		blind = append(blind, n)
	}
	for _, n := range blind {
		t.forget(n)
		if t.walkPath(n); !t.blind[n] {
			n.report(n.path)
		}
	}
}

func (t *tree) incomplete(f *Feed) (folders []string) {
	for n := range t.blind {
		if slices.Contains(n.feeds, f) {
			folders = append(folders, n.path)
		}
	}
	return folders
}

func (t *tree) close() {
	t.inotify.close()
	_ = t.folder.Close()
}

func (n *node) report(relative string) {
	for _, f := range n.feeds {
		f.report(relative)
	}
}

// newChild returns nil if no feed wants the subfolder.
func (n *node) newChild(name string) *node {
	child := &node{parent: n, path: path.Join(n.path, name)}
	for _, f := range n.feeds {
		if f.enter(child.path) {
			child.feeds = append(child.feeds, f)
		}
	}
	if len(child.feeds) == 0 {
		return nil
	}
	if n.children == nil {
		n.children = map[string]*node{}
	}
	n.children[name] = child
	return child
}

// walkPath walks a folder, to which it goes from the root one name at a time.
func (t *tree) walkPath(n *node) {
	if n == nil {
		return
	}
	at, names := int(t.folder.Fd()), strings.Split(n.path, "/")
	for _, name := range names[:len(names)-1] {
		next, err := unix.Openat(at, name, unix.O_PATH|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		if err != nil {
			t.failed(n, err)
			return
		}
		defer unix.Close(next) // no more than maxDepth
		at = next
	}
	t.walk(n, at, names[len(names)-1])
}

// walk watches a folder and those below it. Each watch comes before the listing, so no subfolder slips between them.
func (t *tree) walk(n *node, parent int, name string) {
	fd, err := unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		t.failed(n, err)
		return
	}
	folder := os.NewFile(uintptr(fd), "/proc/self/fd/"+strconv.Itoa(fd)) // where Go looks up the kinds that a listing leaves out
	defer folder.Close()
	watch := 0
	if strings.Count(n.path, "/") < maxDepth && isLocal(fd) && !ignoresCase(fd) {
		watch = t.inotify.add(fd, treeEvents)
	}
	// A folder has two names if it is mounted twice, or if its rename is still in the queue.
	if watch == 0 || t.byWatch[watch] != nil {
		t.setBlind(n)
		return
	}
	n.watch, t.byWatch[watch] = watch, n
	delete(t.unused, watch)
	for err == nil {
		var entries []os.DirEntry
		entries, err = folder.ReadDir(1024)
		for _, entry := range entries {
			if !entry.IsDir() || n.children[entry.Name()] != nil {
				continue
			}
			if child := n.newChild(entry.Name()); child != nil {
				t.walk(child, fd, entry.Name())
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		t.forget(n)
		t.failed(n, err)
	}
}

// failed drops a folder that is gone, since an event will say what became of it. Any other is left to the scan.
func (t *tree) failed(n *node, err error) {
	if n.parent != nil && (errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.ELOOP)) {
		delete(n.parent.children, path.Base(n.path))
		return
	}
	t.setBlind(n)
}

func (t *tree) setBlind(n *node) {
	t.blind[n], t.watcher.unwatched[n.path] = true, true
	t.watcher.startPolling()
}

// forget drops a folder and those below it, and marks their watches as unused.
func (t *tree) forget(n *node) {
	if n == nil {
		return
	}
	for _, child := range n.children {
		t.forget(child)
	}
	if n.watch != 0 {
		delete(t.byWatch, n.watch)
		t.unused[n.watch] = true
	}
	delete(t.blind, n)
	delete(t.watcher.unwatched, n.path)
	n.watch, n.children = 0, nil
}

func (t *tree) removeUnused() {
	for watch := range t.unused {
		t.inotify.remove(watch)
	}
	clear(t.unused)
}
