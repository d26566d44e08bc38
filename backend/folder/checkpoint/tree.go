package checkpoint

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"io/fs"
	"slices"
	"strings"

	"paddock/backend/api"
)

// Hash names content: the same bytes have the same Hash in every folder. The zero Hash is the empty tree.
type Hash [sha256.Size]byte

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText writes it in hexadecimal.
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (h *Hash) UnmarshalText(text []byte) error {
	if len(text) != hex.EncodedLen(len(h)) {
		return hex.ErrLength
	}
	_, err := hex.Decode(h[:], text)
	return err
}

// Kind is what lies at a path. Its values are stored.
type Kind byte

// The kinds. Those from Hidden on are noted in a tree, but their content is not held.
const (
	None       Kind = 0
	File       Kind = 'f'
	Link       Kind = 'l'
	Dir        Kind = 'd'
	Hidden     Kind = 'H'
	Large      Kind = 'L' // only in trees of version 1
	Ignored    Kind = 'I'
	Unreadable Kind = 'U'
	Special    Kind = 'S'
)

// Omission says why the content is not held, and is empty if it is.
func (k Kind) Omission() api.Omission {
	switch k {
	case None, File, Link, Dir:
		return ""
	case Hidden:
		return api.OmitHidden
	case Large:
		return api.OmitLarge
	case Ignored:
		return api.OmitIgnored
	case Special:
		return api.OmitSpecial
	default:
		return api.OmitUnreadable
	}
}

// Entry is the state of one path. The zero Entry is nothing at all.
type Entry struct {
	Hash Hash   // of a file's content, a symlink's target or a folder's tree
	Size int64  // bytes; for a folder, the files and symlinks below it, not counting any .git
	Mode uint16 // as chmod takes it; 0 for a symlink
	Kind Kind
}

// Omitted reports whether something is there whose content is not held.
func (e Entry) Omitted() bool { return e.Kind.Omission() != "" }

var specialBits = map[uint16]fs.FileMode{0o4000: fs.ModeSetuid, 0o2000: fs.ModeSetgid, 0o1000: fs.ModeSticky}

func fileMode(mode uint16) fs.FileMode {
	converted := fs.FileMode(mode) & fs.ModePerm
	for bit, flag := range specialBits {
		if mode&bit != 0 {
			converted |= flag
		}
	}
	return converted
}

func unixMode(mode fs.FileMode) uint16 {
	converted := uint16(mode.Perm())
	for bit, flag := range specialBits {
		if mode&flag != 0 {
			converted |= bit
		}
	}
	return converted
}

// named is one line of a tree, which is sorted by name.
type named struct {
	name string
	Entry
}

// files is what it adds to the Size of the folder that holds it.
func (n named) files() int64 {
	switch {
	case n.name == gitName || n.Omitted():
		return 0
	case n.Kind == Dir:
		return n.Size
	}
	return 1
}

func (n named) appendTo(data []byte) []byte {
	data = append(binary.AppendUvarint(data, uint64(len(n.name))), n.name...)
	data = binary.AppendUvarint(binary.AppendUvarint(data, uint64(n.Kind)), uint64(n.Mode))
	return append(binary.AppendUvarint(data, uint64(n.Size)), n.Hash[:]...)
}

// decoder reads stored bytes. After a short read it is broken, and returns zeros.
type decoder struct {
	data   []byte
	broken bool
}

func (d *decoder) bytes(count uint64) []byte {
	if count > uint64(len(d.data)) {
		d.data, d.broken = nil, true
		return nil
	}
	taken := d.data[:count]
	d.data = d.data[count:]
	return taken
}

func (d *decoder) number() uint64 {
	value, size := binary.Uvarint(d.data)
	if size <= 0 {
		d.data, d.broken = nil, true
		return 0
	}
	d.data = d.data[size:]
	return value
}

func (d *decoder) named() (n named) {
	n.name = string(d.bytes(d.number()))
	n.Kind, n.Mode, n.Size = Kind(d.number()), uint16(d.number()), int64(d.number())
	copy(n.Hash[:], d.bytes(sha256.Size))
	return n
}

func (f *Folder) tree(hash Hash) ([]named, error) {
	if entries, known := f.trees[hash]; known || hash == (Hash{}) {
		return entries, nil
	}
	data, err := f.object(hash)
	if err != nil {
		return nil, err
	}
	var entries []named
	d := decoder{data: data}
	for len(d.data) > 0 {
		entries = append(entries, d.named())
	}
	if d.broken {
		return nil, errDamaged
	}
	if f.trees == nil {
		f.trees = map[Hash][]named{}
	}
	f.trees[hash] = entries
	return entries, nil
}

// Lookup finds a path in a tree. Below a folder that was left out, it returns that folder's Entry.
func (f *Folder) Lookup(tree Hash, path string) (Entry, error) {
	found := Entry{Kind: Dir, Hash: tree}
	for name := range strings.SplitSeq(path, "/") {
		switch found.Kind {
		case Dir:
		case Hidden, Ignored, Unreadable:
			return found, nil
		default:
			return Entry{}, nil
		}
		entries, err := f.tree(found.Hash)
		at, there := slices.BinarySearchFunc(entries, name, func(n named, name string) int { return strings.Compare(n.name, name) })
		if !there {
			return Entry{}, err
		}
		found = entries[at].Entry
	}
	return found, nil
}

// Walk visits every entry of a tree, a folder before what it holds.
func (f *Folder) Walk(tree Hash, visit func(path string, entry Entry)) error {
	return f.walk(tree, "", visit)
}

func (f *Folder) walk(tree Hash, prefix string, visit func(string, Entry)) error {
	entries, err := f.tree(tree)
	for _, n := range entries {
		visit(prefix+n.name, n.Entry)
		if n.Kind == Dir {
			if err := f.walk(n.Hash, prefix+n.name+"/", visit); err != nil {
				return err
			}
		}
	}
	return err
}
