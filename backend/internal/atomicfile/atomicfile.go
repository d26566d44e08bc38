// Package atomicfile writes a file whole or not at all: it fills a draft, and then gives the draft the file's name.
//
// When a write returns, the content and the name are on the disk, and survive a power cut. That takes about a hundred times
// as long as the write alone, so a busy writer of files that can be made again may leave it out: see [Draft.Unsynced].
// No link at the file's name, soft or hard, is written through. A kill can leave a draft behind.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"paddock/backend/internal/inuse"
)

// Draft is a new file that does not have its name yet.
type Draft struct {
	*os.File
	// Unsynced does not wait for the disk. Readers still never see half a file, but a power cut can leave it empty.
	Unsynced bool

	root *os.Root
	name string // empty once the draft is published or discarded
}

// Create starts a draft beside name, with that mode less the umask. The caller defers Discard.
func Create(root *os.Root, name string, mode fs.FileMode) (*Draft, error) {
	return CreateAt(root, filepath.Join(filepath.Dir(name), ".paddock-"+rand.Text()+".tmp"), mode)
}

// CreateAt is Create for a caller that names the draft itself. That name must be free.
func CreateAt(root *os.Root, draftName string, mode fs.FileMode) (*Draft, error) {
	file, err := root.OpenFile(draftName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	return &Draft{File: file, root: root, name: draftName}, nil
}

// Replace publishes the draft as name, in place of what is there.
func (d *Draft) Replace(name string) error { return d.publish(name, d.root.Rename) }

// Add publishes the draft as name, and fails with [fs.ErrExist] if that is taken.
func (d *Draft) Add(name string) error { return d.publish(name, d.renameIfFree) }

// Discard removes the draft, unless it has been published.
func (d *Draft) Discard() {
	if d.name != "" {
		d.Close()
		_ = d.root.Remove(d.name) // the caller has an earlier failure to report
		d.name = ""
	}
}

func (d *Draft) publish(name string, rename func(from, to string) error) error {
	defer d.Discard()
	if !d.Unsynced {
		if err := d.Sync(); err != nil {
			return err
		}
	}
	if err := d.Close(); err != nil {
		return err
	}
	if err := inuse.Retry(func() error { return rename(d.name, name) }); err != nil {
		return err
	}
	d.name = ""
	if !d.Unsynced {
		syncFolder(d.root.OpenFile, filepath.Dir(name))
	}
	return nil
}

func (d *Draft) renameIfFree(from, to string) error {
	if d.root.Link(from, to) == nil {
		_ = d.root.Remove(from) // the file is in place either way
		return nil
	}
	// The name is taken, or the disk has no hard links.
	if _, err := d.root.Lstat(to); !errors.Is(err, fs.ErrNotExist) {
		return syscall.EEXIST
	}
	return d.root.Rename(from, to)
}

// SyncFolder puts the names in a folder on the disk, on the systems that can.
func SyncFolder(path string) { syncFolder(os.OpenFile, path) }

func syncFolder(open func(string, int, fs.FileMode) (*os.File, error), name string) {
	// An agent may have put a pipe in the folder's place.
	if folder, err := open(name, os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil {
		_ = folder.Sync() // Windows cannot
		folder.Close()
	}
}

// Write replaces the file at path, and gives it that mode whatever the umask.
// It follows links to the file's folder, so where an agent can write, use Create.
func Write(path string, content []byte, mode fs.FileMode) error {
	return aboutFile(path, write(path, content, mode, false))
}

// WriteUnsynced is Write that does not wait for the disk: see [Draft.Unsynced].
func WriteUnsynced(path string, content []byte, mode fs.FileMode) error {
	return aboutFile(path, write(path, content, mode, true))
}

func write(path string, content []byte, mode fs.FileMode, unsynced bool) error {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer root.Close()
	name := filepath.Base(path)
	draft, err := Create(root, name, mode)
	if err != nil {
		return err
	}
	defer draft.Discard()
	draft.Unsynced = unsynced
	_ = draft.Chmod(mode) // some disks have no modes
	if _, err := draft.Write(content); err != nil {
		return err
	}
	return draft.Replace(name)
}

// aboutFile names the file in an error, since the draft's name means nothing to a reader.
func aboutFile(path string, err error) error {
	if cause := errors.Unwrap(err); cause != nil {
		return &fs.PathError{Op: "write", Path: path, Err: cause}
	}
	return err
}
