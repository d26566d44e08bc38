package checkpoint

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/atomicfile"
	"paddock/backend/internal/filetype"
	"paddock/backend/internal/inuse"
)

// writer changes a folder on disk, one name at a time, through the open folders above that name.
type writer struct {
	ctx          context.Context
	folder, from *Folder
	journal      *journal
	open         []openDir // from the top down
	buffers      *buffers
	syncer       *syncer
	staged       []staged
	stagedSize   int64
	kept         map[string]error
}

type openDir struct {
	*os.Root
	path     string
	prepared bool
}

func legalName(name string) bool {
	return name != "." && filepath.IsLocal(name) && filepath.Base(name) == name
}

func kindOf(info fs.FileInfo) Kind {
	switch filetype.Mode(info).Type() {
	case 0:
		return File
	case fs.ModeDir:
		return Dir
	case fs.ModeSymlink:
		return Link
	}
	return Special
}

// openRoot opens the folder itself, and not a symlink that has taken its place.
func (f *Folder) openRoot() (*os.Root, error) {
	if err := f.checkPath(); err != nil {
		return nil, err
	}
	seen, err := os.Lstat(f.Path)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(f.Path + string(filepath.Separator))
	return sameDir(seen, root, err)
}

// enter opens a folder. Unlike os.Root alone, it refuses a symlink that stays inside too.
func enter(parent *os.Root, name string) (*os.Root, error) {
	seen, err := parent.Lstat(name)
	if err != nil {
		return nil, err
	}
	if kindOf(seen) != Dir {
		return nil, ErrInTheWay
	}
	root, err := parent.OpenRoot(name + "/.") // the dot keeps a pipe from being opened
	return sameDir(seen, root, err)
}

func sameDir(seen fs.FileInfo, root *os.Root, err error) (*os.Root, error) {
	if err != nil {
		return nil, err
	}
	if opened, err := root.Stat("."); err != nil || !os.SameFile(seen, opened) {
		root.Close()
		return nil, ErrInTheWay
	}
	return root, nil
}

// finish tidies up, and returns once all is durable.
func (w *writer) finish() error {
	w.leave(0)
	w.journal.file.Close()
	bufferPool.Put(w.buffers)
	return w.folder.unwritten(errors.Join(w.syncer.wait(), w.folder.tidyUp()))
}

func (w *writer) leave(depth int) {
	for _, d := range w.open[depth:] {
		d.Close()
	}
	w.open = w.open[:depth]
}

// parentOf opens the folder that holds a path, ready to be written to.
func (w *writer) parentOf(relative string, create bool) (parent *os.Root, name string, err error) {
	names := strings.Split(relative, "/")
	for i, name := range names[:len(names)-1] {
		if len(w.open) > i+1 && path.Base(w.open[i+1].path) == name {
			continue
		}
		w.leave(i + 1)
		above := &w.open[i]
		inner, err := enter(above.Root, name)
		if create && errors.Is(err, fs.ErrNotExist) {
			if err = w.prepare(above); err == nil {
				err = above.Mkdir(name, 0o777)
			}
			if err == nil {
				inner, err = enter(above.Root, name)
			}
		}
		if err != nil {
			return nil, "", err
		}
		w.open = append(w.open, openDir{Root: inner, path: path.Join(above.path, name)})
	}
	w.leave(len(names))
	last := &w.open[len(names)-1]
	return last.Root, names[len(names)-1], w.prepare(last)
}

// prepare notes that a folder may get a temporary file, and opens up one that is read-only.
func (w *writer) prepare(d *openDir) error {
	if d.prepared {
		return nil
	}
	info, err := d.Stat(".")
	if err == nil {
		err = w.journal.note(d.path, unixMode(info.Mode()), false)
	}
	if err == nil && info.Mode()&ownerAll != ownerAll {
		_ = d.Chmod(".", info.Mode()|ownerAll) // another's folder may be writable all the same
	}
	d.prepared = err == nil
	return err
}

// setModeLast gives a folder a mode. One that would bar its owner waits for the end.
func (w *writer) setModeLast(relative string, mode uint16) error {
	parent, name, err := w.parentOf(relative, false)
	if err != nil {
		return err
	}
	inner, err := enter(parent, name)
	if err != nil {
		return err
	}
	defer inner.Close()
	if err := w.journal.note(relative, mode, true); err != nil {
		return err
	}
	if info, err := inner.Stat("."); err == nil && unixMode(info.Mode()) == mode|ownerAll {
		return nil // which spares a folder of root's the refusal
	}
	return inner.Chmod(".", fileMode(mode|ownerAll))
}

// makeDir lets a folder appear with its mode at once, which mkdir alone cannot, for the umask.
func (w *writer) makeDir(parent *os.Root, change Change) error {
	name, temporary := path.Base(change.Path), w.journal.temporary
	if there, err := parent.Lstat(name); err == nil {
		if kindOf(there) == Dir {
			return nil
		}
		return ErrChanged
	}
	err := w.journal.note(change.Path, change.New.Mode, true)
	if err == nil {
		err = parent.Mkdir(temporary, 0o700)
	}
	if err != nil {
		return err
	}
	_ = parent.Chmod(temporary, fileMode(change.New.Mode|ownerAll)) // some file systems have no modes
	if err = inuse.Retry(func() error { return parent.Rename(temporary, name) }); err != nil {
		_ = parent.Remove(temporary)
	}
	return err
}

// remake makes the folder itself again, but not those above it: they may be on a disk that is not mounted.
func (f *Folder) remake() error {
	above := &Folder{Path: filepath.Dir(f.Path)}
	err := above.checkPath()
	if err == nil {
		err = os.Mkdir(f.Path, 0o777)
	}
	if err != nil {
		return api.Errorf(api.CodeConflict, "The folder %s is gone, and cannot be made again (%v).", f.Path, err).
			Then("Create it, and try again.")
	}
	atomicfile.SyncFolder(above.Path)
	return nil
}
