package checkpoint

import (
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
)

// replace writes the new file beside the old, and swaps them only if the old is still as it was.
func (w *writer) replace(parent *os.Root, name string, change Change) error {
	temporary := w.journal.temporary
	defer parent.Remove(temporary) //nolint:errcheck // gone unless a step failed
	if err := w.stage(parent, temporary, change.New); err != nil {
		return err
	}
	if change.Old.Kind == None && change.New.Kind == File {
		// Unlike a rename, a hard link never replaces a file. Not every file system has them.
		if err := parent.Link(temporary, name); err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if err := w.verify(parent, name, change.Old); err != nil {
		return err
	}
	return parent.Rename(temporary, name)
}

func (w *writer) stage(parent *os.Root, name string, entry Entry) error {
	if entry.Kind == Link {
		var target strings.Builder
		if err := w.from.Read(entry, &target); err != nil {
			return err
		}
		return parent.Symlink(target.String(), name)
	}
	file, err := parent.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	err = writeSparse(file, entry, w.from.object)
	_ = file.Chmod(fileMode(entry.Mode)) // some file systems have no modes
	return errors.Join(err, file.Close())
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
	case kindOf(before.Mode()) != want.Kind:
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
