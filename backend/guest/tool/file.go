//go:build unix

package tool

import (
	"bytes"
	"errors"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"sync"
	"syscall"

	"paddock/backend/internal/atomicfile"
)

// readFlags keep an open from blocking or taking a terminal, should the file
// be swapped for a pipe or a device after it was checked.
const readFlags = os.O_RDONLY | syscall.O_NONBLOCK | syscall.O_NOCTTY

// load returns the bytes of the regular file at p.
func (p place) load() ([]byte, error) {
	parent, name, err := p.openParent(false)
	if err != nil {
		return nil, err
	}
	defer parent.Close()
	return loadFrom(parent, name, p.shown)
}

func loadFrom(parent *os.Root, name, shown string) ([]byte, error) {
	info, err := parent.Lstat(name)
	if err != nil {
		return nil, err
	}
	if err := checkRegular(shown, info.Mode()); err != nil {
		return nil, err
	}
	file, err := parent.OpenFile(name, readFlags, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readWhole(file, shown)
}

func readWhole(file *os.File, shown string) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if err := checkRegular(shown, info.Mode()); err != nil {
		return nil, err
	}
	if info.Size() > maxFileBytes {
		return nil, tooLargeError(shown)
	}
	// The size is only a hint: files grow, and those in /proc claim to be empty.
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, maxFileBytes+1)); err != nil {
		return nil, err
	}
	if content.Len() > maxFileBytes {
		return nil, tooLargeError(shown)
	}
	return content.Bytes(), nil
}

// writeLocks keep two edits of one file, which agents do send at once, from
// losing each other's change. A path's hash picks its lock.
var (
	writeLocks    [32]sync.Mutex
	writeLockSeed = maphash.MakeSeed()
)

func (p place) lock() (unlock func()) {
	mu := &writeLocks[maphash.String(writeLockSeed, p.path)%uint64(len(writeLocks))]
	mu.Lock()
	return mu.Unlock
}

// replace puts content at name in one step, by renaming a finished copy.
func replace(parent *os.Root, name, shown string, content []byte) error {
	old, err := parent.Lstat(name)
	mode := fs.FileMode(0o666)
	switch {
	case err == nil:
		if err := checkWritable(parent, name, shown, old); err != nil {
			return err
		}
		mode = 0o600 // private until it has the old file's mode
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}

	draft, err := atomicfile.Create(parent, name, mode)
	if err != nil {
		return err
	}
	defer draft.Discard()
	if _, err := draft.Write(content); err != nil {
		return err
	}
	if old != nil {
		if err := copyOwnerAndMode(draft.File, old); err != nil {
			return err
		}
	}
	err = draft.Replace(name)
	if errors.Is(err, syscall.EBUSY) { // a stand-in is a mount, which can only be written in place
		return parent.WriteFile(name, content, mode)
	}
	return err
}

// checkWritable honours the file's own permissions, which a rename ignores.
func checkWritable(parent *os.Root, name, shown string, info fs.FileInfo) error {
	if err := checkRegular(shown, info.Mode()); err != nil {
		return err
	}
	if int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() && info.Mode()&0o200 != 0 {
		return nil
	}
	file, err := parent.OpenFile(name, os.O_WRONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if errors.Is(err, fs.ErrPermission) {
		return err
	}
	if err == nil {
		file.Close()
	}
	return nil
}

func copyOwnerAndMode(draft *os.File, old fs.FileInfo) error {
	// Only root may give a file away; others can often still keep its group.
	stat := old.Sys().(*syscall.Stat_t)
	mode := old.Mode()
	if draft.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = draft.Chown(-1, int(stat.Gid))
		mode &^= fs.ModeSetuid | fs.ModeSetgid // they would now stand for somebody else
	}
	err := draft.Chmod(mode)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, fs.ErrPermission) {
		return nil // a file system without modes
	}
	return err
}
