package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"

	"paddock/backend/api"
)

// Why Restore left a path as it is.
var (
	ErrChanged  = errors.New("it has changed since it was listed")
	ErrNotHeld  = errors.New("no checkpoint holds it")
	ErrNotEmpty = errors.New("it is a folder with other files in it")
	ErrInTheWay = errors.New("a file or a link lies where its folder should be")
	errBadPath  = errors.New("this computer does not allow its name")
)

// Restore turns each change's Old into its New on disk, with content from that folder's
// store, which may be f's own. Old must come from a Scan of f under this lock: a path
// that is not exactly so, or whose content is not held, is left alone and returned in
// kept. Folders that are missing above a path are made.
//
// It follows no symlink, and may be killed at any moment: each file is then old or
// new, and the next Scan clears up. It does not stop at a path that fails. A power cut
// leaves no less, and what it has done is durable when it returns.
func (f *Folder) Restore(ctx context.Context, changes []Change, from *Folder) (kept map[string]error, err error) {
	kept = map[string]error{}
	if changes, err = f.unfold(changes, from); err != nil || len(changes) == 0 {
		return kept, err
	}
	w, err := f.beginRestore(ctx, from)
	if err != nil {
		return kept, err
	}
	err = w.restore(changes)
	return w.kept, cmp.Or(err, w.finish(), f.sync(context.WithoutCancel(ctx), false))
}

func (w *writer) restore(changes []Change) error {
	for _, change := range slices.Backward(changes) {
		if err := w.attempt(change.Path, func() error { return w.clear(change) }); err != nil {
			return err
		}
	}
	// A .git without its HEAD counts as gone, so an interrupted restore of one is taken up again.
	for _, heads := range []bool{false, true} {
		for _, change := range changes {
			if isHead := path.Base(change.Path) == "HEAD" && IsGit(path.Dir(change.Path)) && change.New.Kind != Dir; isHead != heads {
				continue
			}
			if err := w.putInBatch(change); err != nil {
				return err
			}
		}
		if err := w.swapAll(); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) putInBatch(change Change) error {
	put := func() error { return w.put(change) }
	err := w.attempt(change.Path, put)
	if api.HasCode(err, api.CodeUnavailable) && len(w.staged) > 0 { // the disk is full, and the old files make room
		if err := w.swapAll(); err != nil {
			return err
		}
		err = w.attempt(change.Path, put)
	}
	if err != nil || len(w.staged) < maxStaged && w.stagedSize < maxStagedSize {
		return err
	}
	return w.swapAll()
}

// attempt notes why a step failed for a path, and returns only what ends the whole restore.
func (w *writer) attempt(path string, step func() error) error {
	if w.kept[path] == nil {
		if err := step(); DiskFull(err) {
			return w.folder.unwritten(err)
		} else if err != nil {
			w.kept[path] = err
		}
	}
	return w.ctx.Err()
}

func (w *writer) swapAll() error {
	if len(w.staged) == 0 {
		return nil
	}
	files := w.staged
	w.staged, w.stagedSize = nil, 0
	_ = w.journal.file.Sync() // without it, a power cut could leave temporary files behind
	if err := w.syncer.wait(); err != nil {
		return w.folder.unwritten(err)
	}
	for _, file := range files {
		if err := w.attempt(file.Path, func() error { return asChanged(w.swap(file)) }); err != nil {
			return err
		}
	}
	return nil
}

// unwritten words a failure to write to the folder.
func (f *Folder) unwritten(err error) error {
	switch {
	case err == nil:
		return nil
	case DiskFull(err):
		return api.Errorf(api.CodeUnavailable, "The disk is full, so only a part of %s was written.", f.Path).
			Then("Free some space, and try again.")
	}
	return api.Errorf(api.CodeConflict, "Not all of %s may have been written (%v).", f.Path, err).Then("Check its disk, and try again.")
}

// unfold adds what differs inside each .git, and sorts a folder before what it holds.
func (f *Folder) unfold(changes []Change, from *Folder) ([]Change, error) {
	inner := comparison{oldIn: f, newIn: from, intoGit: true}
	for _, change := range changes {
		if IsGit(change.Path) && !change.Old.Omitted() && !change.New.Omitted() {
			if err := inner.trees(change.Path+"/", change.Old.subtree(), change.New.subtree()); err != nil {
				return nil, err
			}
		}
	}
	// Such as the socket of git's file monitor.
	inner.changes = slices.DeleteFunc(inner.changes, func(c Change) bool { return c.Old.Kind == Special || c.New.Kind == Special })
	all := slices.Concat(inner.changes, changes)
	slices.SortFunc(all, func(a, b Change) int { return ComparePaths(a.Path, b.Path) })
	return all, nil
}

// ComparePaths orders paths as Compare lists them: what a folder holds follows it directly.
func ComparePaths(a, b string) int {
	for i := range min(len(a), len(b)) {
		switch {
		case a[i] == b[i]:
		case a[i] == '/':
			return -1
		case b[i] == '/':
			return 1
		default:
			return int(a[i]) - int(b[i])
		}
	}
	return len(a) - len(b)
}

// vacates reports whether what is there must go before the new can come.
func (c Change) vacates() bool {
	return c.Old.Kind != None && (c.New.Kind == None || (c.Old.Kind == Dir) != (c.New.Kind == Dir))
}

func (w *writer) clear(change Change) error {
	switch {
	case change.Old.Omitted() || change.New.Omitted():
		return ErrNotHeld
	case !legal(change.Path):
		return errBadPath
	case !change.vacates():
		return nil
	}
	parent, name, err := w.parentOf(change.Path, false)
	if err == nil {
		err = w.ifStill(parent, name, change.Old, func() error { return parent.Remove(name) })
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case errors.Is(err, syscall.ENOTEMPTY) || errors.Is(err, fs.ErrExist):
		return ErrNotEmpty
	}
	return err
}

func (w *writer) put(change Change) error {
	if change.New.Kind == None {
		return nil
	}
	if change.vacates() {
		change.Old = Entry{}
	}
	if change.Old.Kind == Dir {
		return w.setModeLast(change.Path, change.New.Mode)
	}
	parent, name, err := w.parentOf(change.Path, true)
	switch {
	case err != nil:
		return err
	case change.New.Kind == Dir:
		return w.makeDir(parent, change)
	case change.Old.Kind == File && change.New.Kind == File && change.Old.Hash == change.New.Hash && change.Old.Size == change.New.Size:
		return asChanged(w.setMode(parent, name, change))
	}
	return asChanged(w.stage(parent, change))
}

// asChanged takes a name that has come or gone meanwhile for a change.
func asChanged(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist) {
		return ErrChanged
	}
	return err
}

func legal(relative string) bool {
	for name := range strings.SplitSeq(relative, "/") {
		if !legalName(name) {
			return false
		}
	}
	return true
}
