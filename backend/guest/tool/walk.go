//go:build unix

package tool

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

// folder is an open folder in a walk.
//
// The walk's first folder comes from an os.Root. The rest are opened by a
// single name and never through a symlink, which is as tight and far cheaper.
type folder struct {
	file   *os.File
	fd     int
	path   string // absolute, ending in a slash
	prefix string // relative to the walk's start: empty, or ending in a slash
	users  atomic.Int32
}

func newFolder(file *os.File, path, prefix string) *folder {
	f := &folder{file: file, fd: int(file.Fd()), path: path, prefix: prefix}
	f.users.Store(1)
	return f
}

// openFolder starts a walk at p or, if p is a regular file, at its parent, in
// which case it also returns the file's name.
func (p place) openFolder() (start *folder, onlyFile string, err error) {
	parent, name, err := p.openParent(false)
	if err != nil {
		return nil, "", err
	}
	defer parent.Close()
	info, err := parent.Lstat(name)
	if err != nil {
		return nil, "", err
	}
	path := withSlash(p.path)
	if !info.IsDir() {
		if err := checkRegular(p.shown, info.Mode()); err != nil {
			return nil, "", err
		}
		onlyFile, name, path = name, ".", strings.TrimSuffix(p.path, name)
	}
	file, err := parent.OpenFile(name, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if err != nil {
		return nil, "", err
	}
	return newFolder(file, path, ""), onlyFile, nil
}

// retain keeps the folder open until one more release.
func (f *folder) retain() { f.users.Add(1) }

func (f *folder) release() {
	if f.users.Add(-1) == 0 {
		f.file.Close()
	}
}

func (f *folder) open(name string, flags int) (fd int, err error) {
	for {
		fd, err = unix.Openat(f.fd, name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		if !errors.Is(err, unix.EINTR) {
			return fd, err
		}
	}
}

// enter opens a subfolder. It returns nil for one that cannot be opened, and
// for those that no search wants: git's own, and the kernel's.
func (f *folder) enter(name string) *folder {
	isKernels := f.path == "/" && (name == "proc" || name == "sys" || name == "dev")
	if name == ".git" || isKernels || len(f.prefix)+len(name) > maxPathBytes {
		return nil
	}
	fd, err := f.open(name, unix.O_RDONLY|unix.O_DIRECTORY)
	if err != nil {
		return nil
	}
	path := f.path + name + "/"
	return newFolder(os.NewFile(uintptr(fd), path), path, f.prefix+name+"/")
}

// load returns a file's bytes, or nil if it cannot be read.
func (f *folder) load(name string) []byte {
	fd, err := f.open(name, readFlags)
	if err != nil {
		return nil
	}
	file := os.NewFile(uintptr(fd), name)
	defer file.Close()
	content, _ := readWhole(file, name)
	return content
}

// list orders the entries so that a depth-first walk meets whole paths in
// sorted order. A search can then stop at its limit and still be repeatable.
func (f *folder) list() []fs.DirEntry {
	entries, _ := f.file.ReadDir(-1) // what could be read is still searched
	slices.SortFunc(entries, func(a, b fs.DirEntry) int {
		shared := min(len(a.Name()), len(b.Name()))
		if order := strings.Compare(a.Name()[:shared], b.Name()[:shared]); order != 0 {
			return order
		}
		return cmp.Compare(pathByte(a, shared), pathByte(b, shared))
	})
	return entries
}

// pathByte is byte i of the entry's path, where a slash follows a folder's name.
func pathByte(entry fs.DirEntry, i int) byte {
	switch {
	case i < len(entry.Name()):
		return entry.Name()[i]
	case entry.IsDir():
		return '/'
	}
	return 0
}
