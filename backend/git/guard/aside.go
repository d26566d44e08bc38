package guard

import (
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"paddock/backend/internal/subpath"
)

const (
	// maxCopies bounds the space that waiting records take. Further files are parked.
	maxCopies = 200
	// Git holds a config's lock for a moment. To wait longer would let a lock shield a setting.
	lockPatience = 300 * time.Millisecond
)

// setAside takes an item out of git's way, and reports whether it did. The record is
// stored first, so that a crash loses nothing. The same thing planted again raises no second card.
func (g *Guard) setAside(it *item, movedTo string) bool {
	earlier := g.records[idOf(it)]
	r := g.newRecord(idOf(it), it.kind, it.path)
	r.Role, r.Settings = it.role.name, it.settings
	root, name, err := g.disk.locate(it.path)
	if err == nil && g.takeChmod(it, root, name) {
		return true
	}
	if err == nil {
		err = g.remove(r, it, root, name)
	}
	if errors.Is(err, fs.ErrPermission) && g.reclaim(it, root, name) {
		err = g.remove(r, it, root, name)
	}
	if errors.Is(err, errSwapped) || errors.Is(err, fs.ErrNotExist) {
		g.suspects[it.path] = suspicion{sum: it.file.Sum, ticks: patience}
		if g.drop(r); earlier != nil {
			_ = g.file(earlier) // as it was a moment ago
		}
		return false
	}
	if err != nil {
		r.Failure, r.Parked, r.Replaced = cause(err), "", false
	} else if movedTo != "" {
		if toRoot, to, _ := g.disk.locate(movedTo); toRoot == root && rename(root, to, name) == nil {
			r.MovedTo, r.Identity = movedTo, g.disk.identity(it.path)
			r.widen(g.state)
		}
	}
	if earlier != nil && (earlier.Failure == "") == (r.Failure == "") {
		r.Time, r.withdraw, r.dismissed = earlier.Time, earlier.withdraw, earlier.dismissed
		r.Executable = r.File.Whole && (r.Executable || earlier.Executable)
	} else if earlier != nil && earlier.withdraw != nil {
		earlier.withdraw() // its card says the opposite
	}
	if err := g.file(r); err != nil {
		slog.Error("a question of the git guard lasts only until the service ends", "path", r.Path, "parked", r.Parked, "error", err)
	}
	return err == nil
}

func cause(err error) string {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}

func (g *Guard) remove(r *record, it *item, root *os.Root, name string) error {
	if it.kind == closed {
		r.File = it.file
		return root.Chmod(name, it.file.Mode.Perm()|0o500)
	}
	if len(it.settings) > 0 {
		return g.cutSettings(r, it, root, name)
	}
	own, hasOwn := g.state.Own[it.path]
	r.File, r.Replaced = it.file, hasOwn && own.Sum != it.file.Sum
	if len(g.records) >= maxCopies {
		r.File.Content, r.File.Whole = "", false
	} else {
		r.Own, r.Executable = own, g.awaitsChmod(it)
	}
	// A rename needs no space, and takes exactly what is there, even if that is being rewritten.
	parked := parkedName(name)
	r.Parked = filepath.Join(filepath.Dir(it.path), filepath.Base(parked))
	stored := g.file(r) == nil
	if err := rename(root, name, parked); err != nil {
		return err
	}
	if r.Replaced {
		r.Replaced = put(root, name, own) == nil
	}
	if now, err := load(root, parked); err == nil && stored && r.File.Whole && now.Sum == r.File.Sum && root.Remove(parked) == nil {
		r.Parked = ""
	}
	return nil
}

func (g *Guard) cutSettings(r *record, it *item, root *os.Root, name string) error {
	return editConfig(root, name, func(text string) string {
		text, r.Restored = withoutSettings(text, claimsOf(it.settings), parseConfig(g.state.Own[it.path].Content))
		_ = g.file(r) // setAside tries again, and a full disk is no reason to leave them in
		return text
	})
}

// editConfig rewrites a config under git's own lock, so that a `git remote add` at that moment is not lost.
func editConfig(root *os.Root, name string, edit func(string) string) error {
	lock := name + ".lock"
	for start := time.Now(); time.Since(start) < lockPatience; time.Sleep(5 * time.Millisecond) {
		held, err := root.OpenFile(lock, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			held.Close()
			defer func() { _ = root.Remove(lock) }()
		}
		if !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	now, err := load(root, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		now = wholeFile(0o644, "")
	case err != nil:
		return err
	case !now.Whole || now.isSymlink():
		return errSwapped
	}
	if text := edit(now.Content); text != now.Content {
		return put(root, name, wholeFile(now.Mode, text))
	}
	return nil
}

// reclaim makes an item's folder writable. A hooks folder that sudo gave to
// another user is parked whole, and made anew with the person's own hooks.
func (g *Guard) reclaim(it *item, root *os.Root, name string) bool {
	if info, err := root.Lstat(filepath.Dir(name)); err == nil && info.Mode()&0o200 == 0 &&
		root.Chmod(filepath.Dir(name), info.Mode().Perm()|0o700) == nil {
		return true
	}
	_, hooks, err := g.disk.locate(it.role.hooks)
	if err != nil || !it.file.Whole || rename(root, hooks, parkedName(hooks)) != nil {
		return false
	}
	write := func(path string, f file) bool {
		_, name, _ := g.disk.locate(path)
		return root.MkdirAll(filepath.Dir(name), 0o755) == nil && put(root, name, f) == nil
	}
	for path, own := range g.state.Own {
		if subpath.Within(it.role.hooks, path) {
			write(path, own)
		}
	}
	// The suspects return for a moment, so that each is set aside as usual and gets its card.
	for path, other := range g.survey.items {
		if other != it && other.suspect && other.file.Whole && other.role.hooks == it.role.hooks {
			write(path, other.file)
		}
	}
	return write(it.path, it.file)
}
