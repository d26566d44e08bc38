package checkpoint

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// Unlocked is the paths whose modes kept their owner from reading them, in the order they were opened.
type Unlocked []unlocked

type unlocked struct {
	path        string
	was, opened fs.FileMode
}

const ownerWrite = 0o200

// Root does not, and Windows has none.
var heedsModes = os.Geteuid() > 0

// needs is the rights without which a scan cannot hold that kind.
func needs(kind Kind) fs.FileMode {
	switch {
	case !heedsModes:
		return 0
	case kind == File:
		return 0o400
	case kind == Dir:
		return 0o500
	}
	return 0
}

// Locked reports whether an entry's mode may keep it, or what it holds, from being read.
func (e Entry) Locked() bool {
	return e.Kind == Unreadable || fileMode(e.Mode)&needs(e.Kind) != needs(e.Kind)
}

// HasTop reports whether the folder itself was opened.
func (u Unlocked) HasTop() bool { return len(u) > 0 && u[0].path == "." }

// UnlockTop gives the folder itself the mode of its last checkpoint, if it cannot be read.
func (f *Folder) UnlockTop() Unlocked {
	info, err := os.Lstat(f.Path)
	if err != nil || !info.IsDir() || info.Mode()&needs(Dir) == needs(Dir) || f.checkPath() != nil || len(f.records) == 0 {
		return nil
	}
	opened := fileMode(f.records[len(f.records)-1].Mode) | needs(Dir)
	if opened == needs(Dir) {
		opened = ownerAll
	}
	if os.Chmod(f.Path, opened) != nil {
		return nil
	}
	return Unlocked{{".", info.Mode(), opened}}
}

// Unlock lets the owner read a path and all below it, with the modes that the tree base
// has for them. It passes over what was hidden or unreadable then, and follows no symlink.
func (f *Folder) Unlock(relative string, base Hash) (opened Unlocked) {
	f.inParent(relative, func(parent *os.Root) { f.unlockIn(parent, relative, base, &opened) })
	return opened
}

func (f *Folder) unlockIn(parent *os.Root, relative string, base Hash, opened *Unlocked) {
	name := path.Base(relative)
	info, err := parent.Lstat(name)
	before, _ := f.Lookup(base, relative)
	if err != nil || before.Kind == Hidden || before.Kind == Unreadable || strings.Count(relative, "/") >= maxDepth {
		return
	}
	if kind := kindOf(info); info.Mode()&needs(kind) != needs(kind) {
		mode := info.Mode() | needs(kind) | ownerWrite
		if before.Kind == kind && !before.Locked() {
			mode = fileMode(before.Mode)
		}
		if parent.Chmod(name, mode) == nil {
			*opened = append(*opened, unlocked{relative, info.Mode(), mode})
		}
	}
	inner, err := enter(parent, name)
	if err != nil {
		return
	}
	defer inner.Close()
	listing, err := inner.Open(".")
	if err != nil {
		return
	}
	names, _ := listing.Readdirnames(-1) // what is missed stays listed as unreadable
	listing.Close()
	for _, name := range names {
		f.unlockIn(inner, relative+"/"+name, base, opened)
	}
}

// Relock takes back what was opened, unless it has been given another mode since.
func (f *Folder) Relock(opened Unlocked) {
	for _, one := range slices.Backward(opened) {
		f.inParent(one.path, func(parent *os.Root) {
			if info, err := parent.Lstat(path.Base(one.path)); err == nil &&
				unixMode(info.Mode()) == unixMode(one.opened) && kindOf(info) != Link {
				_ = parent.Chmod(path.Base(one.path), one.was) // else it stays readable
			}
		})
	}
}

func (f *Folder) inParent(relative string, use func(*os.Root)) {
	at, err := f.openRoot()
	names := strings.Split(relative, "/")
	for _, name := range names[:len(names)-1] {
		if above := at; err == nil {
			at, err = enter(above, name)
			above.Close()
		}
	}
	if err == nil {
		use(at)
		at.Close()
	}
}
