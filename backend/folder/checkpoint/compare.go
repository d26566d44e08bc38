package checkpoint

import (
	"path"
)

const gitName = ".git"

// Change is one path that differs between two states. Its path is relative, with slashes.
type Change struct {
	Path     string
	Old, New Entry
}

// IsGit reports whether a path is a .git, which changes as a whole.
func IsGit(relative string) bool { return path.Base(relative) == gitName }

// Alike reports whether two states of a path are the same. What a folder holds counts only for a .git.
func Alike(path string, a, b Entry) bool {
	if a.Kind == Dir && b.Kind == Dir && !IsGit(path) {
		return a.Mode == b.Mode
	}
	return a == b
}

// Compare lists what differs between two trees, a folder before what it holds. It does
// not look into a .git, nor into a folder that one of the trees left out.
func (f *Folder) Compare(before, after Hash) ([]Change, error) { return Compare(f, before, f, after) }

// Compare is Folder.Compare for trees that two folders hold.
func Compare(oldIn *Folder, before Hash, newIn *Folder, after Hash) ([]Change, error) {
	c := comparison{oldIn: oldIn, newIn: newIn}
	err := c.trees("", before, after)
	return c.changes, err
}

type comparison struct {
	oldIn, newIn *Folder
	intoGit      bool
	changes      []Change
}

func (c *comparison) trees(prefix string, before, after Hash) error {
	if before == after {
		return nil
	}
	olds, err := c.oldIn.tree(before)
	if err != nil {
		return err
	}
	news, err := c.newIn.tree(after)
	for err == nil && len(olds)+len(news) > 0 {
		var name string
		var change Change
		takeOld := len(news) == 0 || len(olds) > 0 && olds[0].name <= news[0].name
		takeNew := len(olds) == 0 || len(news) > 0 && news[0].name <= olds[0].name
		if takeOld {
			name, change.Old, olds = olds[0].name, olds[0].Entry, olds[1:]
		}
		if takeNew {
			name, change.New, news = news[0].name, news[0].Entry, news[1:]
		}
		if change.Old != change.New {
			change.Path = prefix + name
			err = c.entries(change)
		}
	}
	return err
}

func (c *comparison) entries(change Change) error {
	if !Alike(change.Path, change.Old, change.New) {
		c.changes = append(c.changes, change)
	}
	if change.Old.Omitted() || change.New.Omitted() || IsGit(change.Path) && !c.intoGit {
		return nil
	}
	return c.trees(change.Path+"/", change.Old.subtree(), change.New.subtree())
}

func (e Entry) subtree() Hash {
	if e.Kind != Dir {
		return Hash{}
	}
	return e.Hash
}

// Inside lists what differs inside a .git that has changed.
func (f *Folder) Inside(git Change) ([]Change, error) {
	c := comparison{oldIn: f, newIn: f, intoGit: true}
	err := c.trees(git.Path+"/", git.Old.subtree(), git.New.subtree())
	return c.changes, err
}

// Below lists what differs below a path, as Compare would.
func (f *Folder) Below(change Change) ([]Change, error) {
	c := comparison{oldIn: f, newIn: f}
	err := c.trees(change.Path+"/", change.Old.subtree(), change.New.subtree())
	return c.changes, err
}

// IsRepository reports whether an entry is a folder that git would take for a .git.
func (f *Folder) IsRepository(entry Entry) bool {
	for _, name := range []string{"HEAD", "objects", "refs"} {
		if found, _ := f.Lookup(entry.subtree(), name); found.Kind == None {
			return false
		}
	}
	return true
}
