package checkpoint

import (
	"errors"
	"fmt"
	"strings"

	"paddock/backend/api"
)

const (
	// MaxOutline is the most that the trees of one folder can hold.
	MaxOutline = 512 << 20
	maxPaths   = 256 << 20 // bytes, of all paths in a tree together
	maxName    = 1024
	maxLink    = 4096
)

// Inventory sorts the objects that something needs by whether the store has them. Each is in it once.
type Inventory struct {
	Held, Missing []Hash
	seen          map[Hash]bool
}

func (v *Inventory) add(f *Folder, hash Hash) (held bool) {
	if v.seen == nil {
		v.seen = map[Hash]bool{}
	}
	held = f.packs.holds(hash)
	switch {
	case v.seen[hash]:
	case held:
		v.Held = append(v.Held, hash)
	default:
		v.Missing = append(v.Missing, hash)
	}
	v.seen[hash] = true
	return held
}

// Outline finds the trees of all folders in a tree, as far as the store has them, and checks them as the word
// of another machine. Once none is missing, the tree is one that a Scan could have made, and is safe to walk.
func (f *Folder) Outline(tree Hash) (Inventory, error) {
	o := outliner{folder: f, measured: map[Hash]measure{}}
	_, err := o.tree(tree, 0)
	return o.Inventory, err
}

type outliner struct {
	Inventory
	folder   *Folder
	measured map[Hash]measure
}

// measure counts a tree as it would lie on disk. A few small trees that name each other many times stand for billions of files.
type measure struct {
	entries, paths int64
	depth          int
}

func (o *outliner) tree(hash Hash, depth int) (measure, error) {
	m, known := o.measured[hash]
	if depth+m.depth > maxDepth {
		return m, errMalformed(fmt.Sprintf("folders over %d deep", maxDepth))
	}
	if known || hash == (Hash{}) || !o.add(o.folder, hash) {
		return m, nil
	}
	entries, err := o.folder.tree(hash)
	if _, held := o.folder.packs.index[hash]; held && errors.Is(err, errDamaged) {
		return m, errMalformed("a broken list of files")
	} else if err != nil {
		return m, err
	}
	for i, n := range entries {
		if flaw := n.flaw(); flaw != "" {
			return m, errMalformed(fmt.Sprintf("%s (%.80q)", flaw, n.name))
		}
		if i > 0 && entries[i-1].name >= n.name {
			return m, errMalformed(fmt.Sprintf("a name twice or out of order (%.80q)", n.name))
		}
		var inner measure
		if n.Kind == Dir {
			if inner, err = o.tree(n.Hash, depth+1); err != nil {
				return m, err
			}
			m.depth = max(m.depth, inner.depth+1)
		}
		m.entries += 1 + inner.entries
		if m.paths += inner.paths + (1+inner.entries)*int64(len(n.name)+1); m.entries > maxEntries || m.paths > maxPaths {
			return m, errMalformed("over 1,000,000 files or 256 MB of names")
		}
	}
	o.measured[hash] = m
	return m, nil
}

func (n named) flaw() string {
	switch {
	case n.name == "" || n.name == "." || n.name == ".." || len(n.name) > maxName || strings.ContainsAny(n.name, "/\x00"):
		return "a name that no file can have"
	case !strings.ContainsRune("fldHLIUS", rune(n.Kind)) || n.Mode > 0o7777:
		return "an unknown kind of file"
	case n.Size < 0 || n.Kind == Link && (n.Size == 0 || n.Size > maxLink):
		return "a file of a size that is not allowed"
	}
	return ""
}

// Content finds the objects that hold files and symlinks. While a list of a large file's pieces is missing, only such lists are.
func (f *Folder) Content(entries []Entry) (v Inventory, err error) {
	if err = f.inventory(&v, entries, false); err == nil && len(v.Missing) == 0 {
		err = f.inventory(&v, entries, true)
	}
	return v, err
}

// inventory also holds the entries to the limit of a folder, since a few lists that name each other many times can fill any disk.
func (f *Folder) inventory(v *Inventory, entries []Entry, withPieces bool) error {
	var size int64
	var list Hash // the last that was entered
	seenHoles := map[int64]bool{}
	visit := func(at extent) (bool, error) {
		switch {
		case at.isHole() && seenHoles[at.size]:
			return false, nil
		case at.isHole():
			seenHoles[at.size] = true
		case at.isList():
			size += at.size / spanOf(at.size) * int64(len(list))
		default:
			size += max(at.size, 0)
		}
		if size > MaxExchange {
			return false, api.Errorf(api.CodeTooLarge, "Over %d GB of one folder cannot be sent at once.", MaxData>>30).Then("Choose fewer files.")
		}
		if at.isList() {
			list = at.hash
		}
		return (at.isList() || withPieces) && v.add(f, at.hash), nil
	}
	for _, entry := range entries {
		if entry.Kind != File && entry.Kind != Link {
			continue
		}
		if err := entry.extent().walk(f.object, visit); errors.Is(err, errDamaged) && f.packs.holds(list) {
			return errMalformed("a file that is not of its size")
		} else if err != nil {
			return err
		}
	}
	return nil
}

// Lacks is about how many bytes of those files, which Content has checked, the store does not have.
func (f *Folder) Lacks(entries []Entry) (bytes int64) {
	for _, entry := range entries {
		if entry.Kind != File {
			continue
		}
		_ = entry.extent().walk(f.object, func(at extent) (bool, error) { // what cannot be read fails the transfer
			held := f.packs.holds(at.hash)
			if !held && !at.isHole() {
				bytes += min(at.size, MaxData)
			}
			return held && !at.isHole(), nil
		})
	}
	return bytes
}
