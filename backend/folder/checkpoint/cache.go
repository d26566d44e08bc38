package checkpoint

import (
	"encoding/binary"
	"hash/crc32"
	"os"
	"time"
)

// stamp is what stat says of a file. While it stays the same, so does the content.
type stamp struct {
	size, modified, changed int64 // times in nanoseconds
	inode                   uint64
}

// isOldEnough reports whether a write after that moment would show in the stamp.
// One in the same tick of the file system's clock would not.
func (s stamp) isOldEnough(at time.Time) bool {
	tick := 50 * time.Millisecond
	if s.changed%int64(time.Second) == 0 {
		tick = 3 * time.Second // FAT counts in twos
	}
	return s.changed < at.Add(-tick).UnixNano()
}

// node is a path as the last scan saw it.
type node struct {
	named
	stamp    stamp // zero if the content must be read again
	children []node
}

// cache spares a scan from reading files that have not changed. It can always be thrown away.
type cache struct {
	root    node
	unsaved int64 // the cost of reading again what the file on disk lacks, in bytes
	progress
}

const (
	costOfAFile = 64 << 10
	saveAbove   = 32 << 20
)

func (n *node) appendTo(data []byte) []byte {
	data = n.named.appendTo(data)
	for _, number := range [...]uint64{
		uint64(n.stamp.size), uint64(n.stamp.modified), uint64(n.stamp.changed), n.stamp.inode, uint64(len(n.children)),
	} {
		data = binary.AppendUvarint(data, number)
	}
	for i := range n.children {
		data = n.children[i].appendTo(data)
	}
	return data
}

func (f *Folder) saveCache() {
	data := f.cache.root.appendTo(nil)
	data = binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
	if err := os.WriteFile(f.file("cache-1"), data, 0o600); err != nil {
		os.Remove(f.file("cache-1"))
	}
	f.cache.unsaved = 0
}

func (f *Folder) loadCache() {
	if f.cache != nil {
		return
	}
	f.cache = &cache{}
	data, _ := os.ReadFile(f.file("cache-1"))
	end := len(data) - crc32.Size
	if end > 0 && !f.packs.damaged && crc32.ChecksumIEEE(data[:end]) == binary.BigEndian.Uint32(data[end:]) {
		if !f.decodeNode(&decoder{data: data[:end]}, &f.cache.root) {
			f.cache.root = node{}
		}
	}
	if loaded := f.cache; len(f.records) > 0 {
		last := f.records[len(f.records)-1]
		f.recall(&loaded.root, Entry{Kind: Dir, Hash: last.Tree, Size: int64(last.Files)})
		f.cache = loaded // which a damaged tree drops
	}
}

// recall makes a node what a checkpoint holds, and keeps the stamps that agree with it. A scan then knows what was held before.
func (f *Folder) recall(n *node, held Entry) {
	if n.Entry == held {
		return
	}
	entries, err := f.tree(held.subtree())
	delete(f.trees, held.Hash) // it is not needed again, and all of them are many
	if err != nil {
		n.reset(Entry{})
		return
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.name
	}
	n.align(names)
	n.Entry, n.stamp = held, stamp{}
	for i := range n.children {
		f.recall(&n.children[i], entries[i].Entry)
	}
}

// decodeNode fails if the cache vouches for content that the packs lack.
func (f *Folder) decodeNode(d *decoder, n *node) bool {
	n.named = d.named()
	n.stamp = stamp{int64(d.number()), int64(d.number()), int64(d.number()), d.number()}
	n.children = make([]node, min(d.number(), uint64(len(d.data))))
	for i := range n.children {
		if !f.decodeNode(d, &n.children[i]) {
			return false
		}
	}
	_, stored := f.packs.index[n.Hash]
	return !d.broken && (stored || n.Omitted() || n.Hash == Hash{})
}
