// Package mirror keeps a folder of the service's the same as one on a pod's volume, which no mount can join.
//
// Each side has a Tree, which learns of changes from the watcher. The pod's keeper serves its trees, and the service's Pair
// compares the two and moves the differences either way.
package mirror

import (
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"
	"time"

	"paddock/backend/internal/watch"
)

const (
	// No checkpoint holds more than these.
	maxEntries = 1_000_000
	maxSize    = 20 << 30
	maxDepth   = 256
	// A file that was changed this recently may change again and keep its stamp.
	coarsestClock = 2 * time.Second
)

var errTooMany = errors.New("it holds over 1,000,000 files and folders")

// Entry is what two trees agree on about a path. The zero Entry is nothing, or nothing that is mirrored, such as a socket.
type Entry struct {
	// Mode always lets the owner in, since the service is not root. That of a file has a bit set for that reason alone.
	Mode fs.FileMode
	Size int64
	// Content is a file's SHA-256, or a symlink's target. A file that is too large has none.
	Content string
}

func (e Entry) exists() bool { return e.Mode != 0 }
func (e Entry) isFile() bool { return e.exists() && e.Mode.IsRegular() }

// Change is a path's way from one state to another.
type Change struct {
	Path     string
	Old, New Entry
}

type node struct {
	Entry
	// stamp is zero unless the same one proves the same content.
	stamp    stamp
	children map[string]*node
}

// Tree is one side's folder. It is for one goroutine at a time.
type Tree struct {
	root *os.Root
	// staging is a folder on the same mount, outside this one.
	staging string
	// leaves is true of a folder that is not to be mirrored, unless it is already.
	leaves func(path string) bool
	// owner gets what is written, unless it is negative.
	owner int

	feed       *watch.Feed
	top        node
	count      int
	unreported map[string]Change
	// unwatched are the folders that are mirrored although leaves is true of them.
	unwatched map[string]bool
	complete  bool
}

func openTree(folder, staging string, owner int, leaves func(string) bool) (*Tree, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	return &Tree{
		root: root, staging: staging, leaves: leaves, owner: owner, unreported: map[string]Change{}, unwatched: map[string]bool{},
		top:  node{Entry: Entry{Mode: fs.ModeDir}, children: map[string]*node{}},
		feed: watch.Subscribe(folder, func(relative string) bool { return !leaves(relative) }),
	}, nil
}

func (t *Tree) close() {
	t.feed.Close()
	t.root.Close()
}

// refresh brings what is known up to date. Unless it is thorough, it looks only where the watcher has seen something.
func (t *Tree) refresh(thorough bool) (err error) {
	heard := t.feed.Take()
	if heard.All || thorough || !t.complete {
		err = t.walk(t.root, &t.top, ".")
	} else {
		for name := range t.unwatched {
			heard.Paths = append(heard.Paths, name)
		}
		for _, name := range heard.Paths {
			err = errors.Join(err, t.examine(name, true))
		}
	}
	t.complete = err == nil
	return err
}

// report returns what differs from its last answer.
func (t *Tree) report() (changes []Change) {
	for _, change := range t.unreported {
		if change.Old != change.New {
			changes = append(changes, change)
		}
	}
	t.unreported = map[string]Change{}
	return changes
}

// find returns nil unless a path is known, and all above it are folders.
func (t *Tree) find(name string) *node {
	if name == "." {
		return &t.top
	}
	if parent := t.find(path.Dir(name)); parent != nil {
		return parent.children[path.Base(name)]
	}
	return nil
}

// examine brings what is known of a path up to date, and with deep also of all below it.
func (t *Tree) examine(name string, deep bool) error {
	above := path.Dir(name)
	parent := t.find(above)
	if parent == nil || !parent.Mode.IsDir() {
		return t.examine(above, true)
	}
	folder, err := t.root.OpenRoot(above)
	if err != nil {
		if above == "." {
			return err
		}
		return t.examine(above, true)
	}
	defer folder.Close()
	return t.visit(folder, parent, name, deep)
}

func (t *Tree) walk(folder *os.Root, n *node, name string) error {
	list, err := folder.Open(".")
	if err != nil {
		return unlessGone(err)
	}
	names, err := list.Readdirnames(-1)
	if list.Close(); err != nil {
		return unlessGone(err)
	}
	listed := make(map[string]bool, len(names))
	for _, base := range names {
		listed[base] = true
		if err := t.visit(folder, n, path.Join(name, base), true); err != nil {
			return err
		}
	}
	for base := range n.children {
		if !listed[base] {
			t.set(n, path.Join(name, base), Entry{})
		}
	}
	return nil
}

// unlessGone passes over a path that has just been removed or replaced, of which the watcher will tell.
func unlessGone(err error) error {
	for _, gone := range []error{fs.ErrNotExist, syscall.ENOTDIR, syscall.ELOOP, syscall.EINVAL, syscall.ENXIO} {
		if errors.Is(err, gone) {
			return nil
		}
	}
	return err
}

func (t *Tree) visit(folder *os.Root, parent *node, name string, deep bool) error {
	base := path.Base(name)
	known := parent.children[base]
	info, err := folder.Lstat(base)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		t.set(parent, name, Entry{})
	case err != nil:
		return err
	case t.count >= maxEntries && known == nil:
		return errTooMany
	case info.IsDir():
		return t.visitFolder(folder, parent, name, info, deep)
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := folder.Readlink(base)
		if err != nil {
			return unlessGone(err)
		}
		t.set(parent, name, Entry{Mode: fs.ModeSymlink, Content: target})
	case !info.Mode().IsRegular():
		t.set(parent, name, Entry{})
	case known == nil || known.stamp == stamp{} || known.stamp != stampOf(info):
		entry, err := describe(folder, base, info)
		if err != nil {
			return unlessGone(err)
		}
		if n, now := t.set(parent, name, entry), stampOf(info); time.Since(time.Unix(0, now.changed)) > coarsestClock {
			n.stamp = now
		}
	}
	return nil
}

func (t *Tree) visitFolder(folder *os.Root, parent *node, name string, info fs.FileInfo, deep bool) error {
	known, leaves := parent.children[path.Base(name)], t.leaves(name)
	if leaves && (known == nil || !known.Mode.IsDir()) || strings.Count(name, "/") >= maxDepth {
		t.set(parent, name, Entry{})
		return nil
	}
	n := t.set(parent, name, Entry{Mode: fs.ModeDir | info.Mode().Perm() | 0o700})
	if leaves {
		t.unwatched[name] = true
	}
	if !deep && n == known {
		return nil
	}
	inner, err := folder.OpenRoot(path.Base(name))
	if err != nil {
		return unlessGone(err)
	}
	defer inner.Close()
	return t.walk(inner, n, name)
}

func describe(folder *os.Root, name string, info fs.FileInfo) (entry Entry, err error) {
	if entry = (Entry{Mode: info.Mode().Perm() | 0o400, Size: info.Size()}); entry.Size > maxSize {
		return entry, nil
	}
	file, err := openFile(folder, name)
	if err != nil {
		return entry, err
	}
	defer file.Close()
	// Of a file that grows, this start stays the same while it is sent.
	hash := sha256.New()
	entry.Size, err = copyAtMost(hash, file, entry.Size)
	entry.Content = string(hash.Sum(nil))
	return entry, err
}

// copyAtMost spares a small file the large buffer.
func copyAtMost(to io.Writer, from io.Reader, size int64) (int64, error) {
	return io.Copy(struct{ io.Writer }{to}, io.LimitReader(from, size))
}

// openFile does not wait for a pipe that has taken a file's place.
func openFile(folder *os.Root, name string) (*os.File, error) {
	file, err := folder.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		file.Close()
		return nil, fs.ErrNotExist
	}
	return file, nil
}

// set notes what is at a path now, for the next report too. It returns nil for nothing.
func (t *Tree) set(parent *node, name string, now Entry) *node {
	base := path.Base(name)
	n := parent.children[base]
	if n == nil && !now.exists() {
		return nil
	}
	if n == nil {
		n = &node{}
		parent.children[strings.Clone(base)] = n
		t.count++
	}
	if n.stamp = (stamp{}); n.Entry == now {
		return n
	}
	change, noted := t.unreported[name]
	if !noted {
		change = Change{Path: name, Old: n.Entry}
	}
	change.New, n.Entry = now, now
	t.unreported[name] = change
	switch {
	case !now.Mode.IsDir():
		for child := range n.children {
			t.set(n, name+"/"+child, Entry{})
		}
		n.children = nil
		delete(t.unwatched, name)
	case n.children == nil:
		n.children = map[string]*node{}
	}
	if !now.exists() {
		delete(parent.children, base)
		t.count--
		return nil
	}
	return n
}
