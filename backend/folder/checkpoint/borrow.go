package checkpoint

import (
	"cmp"
	"maps"
	"os"
	"slices"

	"paddock/backend/internal/atomicfile"
)

// needs lists the objects of a tree, with those that they are joined of.
func (f *Folder) needs(n *node, found map[Hash]place) error {
	add := func(hash Hash) error {
		at, held := f.packs.index[hash]
		if found[hash] = at; !held {
			return errDamaged
		}
		if !at.joined {
			return nil
		}
		parts, err := f.packs.parts(at)
		for _, one := range parts {
			if found[one.hash] = f.packs.index[one.hash]; !f.packs.holdsWhole(one.hash) {
				return errDamaged
			}
		}
		return err
	}
	if n.Kind != Dir {
		return n.extent().walk(f.packs.load, func(at extent) (bool, error) {
			_, seen := found[at.hash]
			if seen && !at.isList() {
				return false, nil
			}
			return !seen || !at.isHole(), add(at.hash)
		})
	}
	for i := range n.children {
		if err := f.needs(&n.children[i], found); err != nil {
			return err
		}
	}
	if n.Hash == (Hash{}) {
		return nil
	}
	return add(n.Hash)
}

// borrow takes objects of another folder's store as they are stored. A pack that is mostly made of them is shared, not copied.
func (f *Folder) borrow(from *Folder, objects map[Hash]place) error {
	defer f.packs.noteChange()
	wanted := map[uint32]int64{}
	for _, at := range objects {
		wanted[at.pack] += int64(at.length)
	}
	for _, pack := range slices.Sorted(maps.Keys(wanted)) {
		if wanted[pack] >= from.packs.sizes[pack]/2 {
			if err := f.linkPack(from, pack); err != nil {
				return err
			}
		}
	}
	atomicfile.SyncFolder(f.packs.dir)
	writer := &packer{packs: f.packs}
	left := slices.DeleteFunc(slices.Collect(maps.Keys(objects)), func(hash Hash) bool {
		at, held := f.packs.index[hash]
		return held && (!at.joined || at.offset == objects[hash].offset)
	})
	slices.SortFunc(left, func(a, b Hash) int {
		return cmp.Or(cmp.Compare(objects[a].pack, objects[b].pack), cmp.Compare(objects[a].offset, objects[b].offset))
	})
	for _, hash := range left {
		stored, err := from.packs.read(objects[hash])
		if err == nil {
			err = writer.add(hash, stored)
		}
		if err != nil {
			return writer.finish(err)
		}
	}
	return writer.finish(nil)
}

// linkPack makes a pack of another store's one of this store's too, where that can be.
func (f *Folder) linkPack(from *Folder, pack uint32) error {
	// A small one may yet be added to.
	if from.packs.sizes[pack] < packSize || os.Link(from.packs.path(pack), f.packs.path(f.packs.last+1)) != nil {
		return nil
	}
	f.packs.last++
	return f.packs.readPack(f.packs.last, false)
}
