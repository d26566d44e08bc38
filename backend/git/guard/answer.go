package guard

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/subpath"
)

// answer carries out the person's choice. If that fails, the question stays.
func (g *Guard) answer(id string, keep bool) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	r := g.records[id]
	if r == nil {
		return nil
	}
	var err error
	switch {
	case keep:
		err = g.keep(r)
	case r.Kind == moved:
		err = g.inFolder(r, g.moveBack)
	case r.Failure != "":
		r.dismissed = true // the guard goes on trying, without a card
		return nil
	case len(r.Settings) > 0:
		err = g.storage.discard(r.Path, render(r.Settings))
	case r.File.Content != "":
		err = g.storage.discard(r.Path, r.File.Content)
	}
	if err != nil {
		return api.Errorf(api.CodeConflict, "%s could not be changed: %s.", r.Path, cause(err)).
			Then("Put that right and answer again, or give the other answer.")
	}
	r.withdraw = nil // the Approver closes the card itself
	g.drop(r)
	g.tellFollowers()
	g.showCards()
	return nil
}

// inFolder works in a record's folder, which no sandbox need hold any more.
func (g *Guard) inFolder(r *record, work func(*record, disk, *os.Root) error) error {
	root, err := openRoot(r.Folder)
	if err != nil {
		return err
	}
	defer root.Close()
	return work(r, disk{r.Folder: {path: r.Folder, root: root}}, root)
}

func (r *record) name(path string) string {
	return filepath.Join(".", strings.TrimPrefix(path, r.Folder))
}

func (g *Guard) keep(r *record) error {
	before := g.takeSurvey(nil)
	g.survey = nil
	if r.Failure == "" && r.Kind != moved {
		if err := g.inFolder(r, g.putBack); err != nil {
			return err
		}
	}
	for _, entry := range r.Settings {
		g.state.trust(r.Path, r.Role, entry.claim())
	}
	if r.File.Sum != "" {
		g.state.trust(r.Path, r.Role, r.File.Sum)
	}
	if r.MovedTo != "" {
		delete(g.state.Repositories, r.Path)
	}
	// To keep a folder of hooks, an include or a symlink is to keep what it leads to.
	g.state.remember(g.takeSurvey(func(path string) bool {
		for gitDir := range before.gitDirs {
			if subpath.Within(gitDir, path) || subpath.Within(r.MovedTo, path) && r.MovedTo != "" {
				return false
			}
		}
		_, looked := before.observations[path]
		return r.leadsOn() && !looked && before.items[path] == nil
	}))
	g.state.dirty = true
	return g.save()
}

func (r *record) leadsOn() bool {
	for _, entry := range r.Settings {
		if section, _, _ := entry.parts(); entry.Key == "core.hookspath" || section == "include" || section == "includeif" {
			return true
		}
	}
	return r.File.isSymlink()
}

func (g *Guard) putBack(r *record, d disk, root *os.Root) error {
	name := r.name(r.Path)
	if err := makeParents(root, filepath.Dir(name)); err != nil {
		return err
	}
	switch {
	case r.Kind == closed:
		return root.Chmod(name, r.File.Mode.Perm())
	case len(r.Settings) > 0:
		return editConfig(root, name, func(text string) string {
			text, _ = withoutSettings(text, claimsOf(r.Restored), nil)
			return withSettings(text, r.Settings)
		})
	case r.MovedTo != "" && d.identity(r.Path) == r.Identity:
		if _, err := root.Lstat(r.name(r.MovedTo)); err == nil {
			return errors.New(r.MovedTo + " is in the way")
		}
		if err := rename(root, name, r.name(r.MovedTo)); err != nil {
			return err
		}
		g.followMove(r.Path, r.MovedTo)
	}
	if err := g.displace(r, root, name); err != nil {
		return err
	}
	if r.Executable {
		g.state.trust(r.Path, r.Role, r.File.Sum) // on a disk with no modes it reads as it did
		r.File = wholeFile(withExecute(r.File.Mode), r.File.Content)
	}
	if r.File.Whole {
		return put(root, name, r.File)
	}
	if err := rename(root, r.name(r.Parked), name); err != nil {
		return err
	}
	kept, err := load(root, name) // the rename has changed its stamp
	r.File.Sum = kept.Sum
	return err
}

// makeParents makes the folders that are missing. It refuses a symlink, which would put the file somewhere else than the card said.
func makeParents(root *os.Root, dir string) error {
	if dir == "." {
		return nil
	}
	if err := makeParents(root, filepath.Dir(dir)); err != nil {
		return err
	}
	info, err := root.Lstat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) && filepath.Base(dir) == ".git":
		return errors.New("its repository is gone")
	case errors.Is(err, fs.ErrNotExist):
		return root.Mkdir(dir, 0o755)
	case err == nil && !info.IsDir():
		return errors.New(dir + " is no longer a folder")
	}
	return err
}

// displace saves what a kept file is about to replace.
func (g *Guard) displace(r *record, root *os.Root, name string) error {
	now, err := load(root, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case now.Whole:
		return g.storage.discard(r.Path, now.Content)
	}
	return rename(root, name, parkedName(name))
}

// followMove keeps the questions about a repository's files pointing at them.
func (g *Guard) followMove(from, to string) {
	for _, r := range g.records {
		if r.Path != from && subpath.Within(from, r.Path) {
			if r.Path = to + r.Path[len(from):]; r.Parked != "" {
				r.Parked = to + r.Parked[len(from):]
			}
			_ = g.file(r) // it holds in memory regardless
		}
	}
}

func (g *Guard) moveBack(r *record, d disk, root *os.Root) error {
	if d.identity(r.MovedTo) != r.Identity {
		return errors.New("it is no longer at " + r.MovedTo)
	}
	// By way of a third name, as it may lie in what has taken its place.
	name := r.name(r.Path)
	passing := parkedName(name)
	if err := rename(root, r.name(r.MovedTo), passing); err != nil {
		return err
	}
	if err := rename(root, name, parkedName(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return errors.Join(err, rename(root, passing, r.name(r.MovedTo)))
	}
	g.followMove(r.MovedTo, r.Path)
	return rename(root, passing, name)
}
