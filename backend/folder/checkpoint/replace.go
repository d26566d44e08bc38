package checkpoint

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"paddock/backend/internal/inuse"
)

// Files are written beside the old ones in batches of up to this much, so that one sync serves many.
const (
	maxStaged     = 4096
	maxStagedSize = 256 << 20
)

// staged is a change whose new file lies ready under a temporary name.
type staged struct {
	Change
	temporary string
}

// stage writes the new file beside the old.
func (w *writer) stage(parent *os.Root, change Change) error {
	temporary := fmt.Sprint(w.journal.temporary, "-", len(w.staged))
	if err := w.write(parent, temporary, change); err != nil {
		_ = parent.Remove(temporary) // it may not have been made
		return err
	}
	w.staged, w.stagedSize = append(w.staged, staged{change, temporary}), w.stagedSize+min(change.New.Size, maxStagedSize)
	return nil
}

func (w *writer) write(parent *os.Root, name string, change Change) error {
	entry := change.New
	if entry.Kind == Link {
		var target strings.Builder
		if err := w.from.Read(entry, &target); err != nil {
			return err
		}
		return parent.Symlink(target.String(), name)
	}
	file := w.clone(parent, name, change)
	if file == nil {
		var err error
		if file, err = parent.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err != nil {
			return err
		}
		if err := writeSparse(file, entry, w.from.object); err != nil {
			file.Close()
			return err
		}
	}
	_ = file.Chmod(fileMode(entry.Mode)) // some file systems have no modes
	w.syncer.add(file)
	return nil
}

// clone makes a large file share the blocks of the one in the folder that it comes from, if that is still the same. Else it returns nil.
func (w *writer) clone(parent *os.Root, name string, change Change) *os.File {
	if w.from == w.folder || change.New.Size <= pieceSize {
		return nil
	}
	var file *os.File
	w.from.inParent(change.Path, func(there *os.Root) {
		if original, err := there.OpenFile(path.Base(change.Path), os.O_RDONLY|syscall.O_NONBLOCK, 0); err == nil {
			file = cloneFile(parent, name, original)
			original.Close()
		}
	})
	if file == nil {
		return nil
	}
	if info, err := file.Stat(); err == nil && info.Size() == change.New.Size {
		if hash, _, err := (*packer)(nil).putFile(w.ctx, file, info.Size(), w.buffers); err == nil && hash == change.New.Hash {
			return file
		}
	}
	file.Close()
	_ = parent.Remove(name) // else it cannot be made anew
	return nil
}

// swap gives a staged file, which is durable by now, its name, if the old one is still as it was.
func (w *writer) swap(file staged) error {
	parent, name, err := w.parentOf(file.Path, false)
	if err != nil {
		return err
	}
	defer parent.Remove(file.temporary) //nolint:errcheck // gone after a rename
	if file.Old.Kind == None && file.New.Kind == File {
		// Unlike a rename, a hard link never replaces a file. Not every file system has them.
		if err := parent.Link(file.temporary, name); err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return w.ifStill(parent, name, file.Old, func() error { return parent.Rename(file.temporary, name) })
}

// ifStill replaces or deletes a name that is exactly that entry. It waits for a program that has it open, and then checks again.
func (w *writer) ifStill(parent *os.Root, name string, want Entry, change func() error) error {
	return inuse.Retry(func() error {
		if err := w.verify(parent, name, want); err != nil {
			return err
		}
		return change()
	})
}

// setMode changes the mode of a file, and nothing else.
func (w *writer) setMode(parent *os.Root, name string, change Change) error {
	if err := w.verify(parent, name, change.Old); err != nil {
		return err
	}
	file, err := parent.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer w.syncer.add(file)
	return parent.Chmod(name, fileMode(change.New.Mode))
}

// verify checks that a name is exactly that entry, and that the store can give it back.
// It reads the content, and does not rely on time stamps as a scan does.
func (w *writer) verify(parent *os.Root, name string, want Entry) error {
	if want.Kind == File || want.Kind == Link {
		if err := w.folder.Read(want, io.Discard); err != nil {
			return ErrNotHeld
		}
	}
	before, err := parent.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && want.Kind == None:
		return nil
	case err != nil:
		return err
	case kindOf(before) != want.Kind:
		return ErrChanged
	case want.Kind == Dir:
		return nil
	case want.Kind == Link:
		target, err := parent.Readlink(name)
		if err == nil && sha256.Sum256([]byte(target)) != want.Hash {
			return ErrChanged
		}
		return err
	}
	file, err := parent.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	hash, size, err := (*packer)(nil).putFile(w.ctx, file, want.Size, w.buffers)
	file.Close()
	if err != nil {
		return err
	}
	after, err := parent.Lstat(name)
	if err == nil && ((Entry{hash, size, unixMode(after.Mode()), File}) != want ||
		!os.SameFile(before, after) || !before.ModTime().Equal(after.ModTime()) || after.Size() != size) {
		return ErrChanged
	}
	return err
}
