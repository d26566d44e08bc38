package checkpoint

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"slices"
)

// sweep deletes the packs that hold nothing live, and rewrites the wasteful and the small as one.
func (p *packs) sweep(live map[Hash]bool) error {
	needed := map[uint32]int64{}
	for hash := range live {
		if at, stored := p.index[hash]; stored {
			needed[at.pack] += int64(at.length) + indexRecord
		}
	}
	empty, wasteful := map[uint32]bool{}, map[uint32]bool{}
	for pack, size := range p.sizes {
		empty[pack] = needed[pack] == 0
		wasteful[pack] = !empty[pack] && (size < packSize || needed[pack] < size/10*9)
	}
	if err := p.remove(empty); err != nil {
		return err
	}
	err := p.rewrite(wasteful, live)
	if !DiskFull(err) {
		return err
	}
	// One at a time, the lightest first, so that each makes room for the next.
	for _, pack := range slices.SortedFunc(maps.Keys(needed), func(a, b uint32) int { return cmp.Compare(needed[a], needed[b]) }) {
		if wasteful[pack] && needed[pack] < p.sizes[pack]/10*9 {
			if err := p.rewrite(map[uint32]bool{pack: true}, live); err != nil {
				return err
			}
		}
	}
	return nil
}

// rewrite moves what is live in those packs to a new one, and deletes them.
func (p *packs) rewrite(wasteful map[uint32]bool, live map[Hash]bool) error {
	var moving []Hash
	for hash := range live {
		if at, stored := p.index[hash]; stored && wasteful[at.pack] {
			moving = append(moving, hash)
		}
	}
	slices.SortFunc(moving, func(a, b Hash) int {
		return cmp.Or(cmp.Compare(p.index[a].pack, p.index[b].pack), cmp.Compare(p.index[a].offset, p.index[b].offset))
	})
	p.open = 0 // it may be among those that go
	writer := &packer{packs: p}
	for _, hash := range moving {
		stored, err := p.read(p.index[hash])
		if err == nil {
			err = writer.add(hash, stored)
		}
		if err != nil {
			return writer.finish(err)
		}
	}
	if err := writer.finish(nil); err != nil {
		return err
	}
	return p.remove(wasteful)
}

func (p *packs) remove(chosen map[uint32]bool) (err error) {
	defer p.noteChange()
	p.closeFiles()
	for hash, at := range p.index {
		if chosen[at.pack] {
			delete(p.index, hash)
		}
	}
	for pack, gone := range chosen {
		if gone {
			delete(p.sizes, pack)
			err = errors.Join(err, os.Remove(p.path(pack)))
		}
	}
	return err
}
