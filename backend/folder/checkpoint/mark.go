package checkpoint

import (
	"cmp"
	"errors"
	"math"
)

// marker finds the objects that trees need.
type marker struct {
	folder *Folder
	live   map[Hash]bool
	// followed has the objects that name others. A file can have the very bytes of one, so being live does not tell.
	followed map[extent]bool
	// The keys of both, in the order they came.
	liveOrder     []Hash
	followedOrder []extent

	size, limit int64 // past the limit it marks no further
	err         error
}

// position is a state that a marker can go back to.
type position struct {
	live, followed int
	size           int64
}

func newMarker(f *Folder) *marker {
	return &marker{folder: f, live: map[Hash]bool{}, followed: map[extent]bool{}, limit: math.MaxInt64}
}

func (m *marker) position() position { return position{len(m.liveOrder), len(m.followedOrder), m.size} }

func (m *marker) rewind(to position) {
	for _, hash := range m.liveOrder[to.live:] {
		delete(m.live, hash)
	}
	for _, key := range m.followedOrder[to.followed:] {
		delete(m.followed, key)
	}
	m.liveOrder, m.followedOrder, m.size = m.liveOrder[:to.live], m.followedOrder[:to.followed], to.size
}

func (m *marker) record(record Record) {
	m.tree(record.Tree)
	m.tree(record.From)
}

// recordWithin marks a record if that adds nothing or all then fits in the room, and else marks none of it.
func (m *marker) recordWithin(record Record, room int64) bool {
	before := m.position()
	m.limit = max(room, m.size)
	m.record(record)
	fits := m.size <= m.limit
	if m.limit = math.MaxInt64; !fits {
		m.rewind(before)
	}
	return fits
}

func (m *marker) object(hash Hash) {
	if m.live[hash] {
		return
	}
	at := m.folder.packs.index[hash]
	m.live[hash], m.liveOrder = true, append(m.liveOrder, hash)
	if m.size += int64(at.length) + indexRecord; at.joined {
		parts, err := m.folder.packs.parts(at)
		m.note(err)
		for _, one := range parts {
			m.object(one.hash)
		}
	}
}

// follow marks the list of content of that size, or a tree if it is 0, and reports whether what it names is yet to be marked.
func (m *marker) follow(hash Hash, size int64) bool {
	key := extent{hash: hash, size: size}
	if m.object(hash); m.followed[key] || m.size > m.limit {
		return false
	}
	m.followed[key], m.followedOrder = true, append(m.followedOrder, key)
	return true
}

// note lets pruning go on past what is damaged for good, but not past what could not be read just now.
func (m *marker) note(err error) {
	if !errors.Is(err, errDamaged) {
		m.err = cmp.Or(m.err, err)
	}
}

func (m *marker) tree(hash Hash) {
	if hash == (Hash{}) || !m.follow(hash, 0) {
		return
	}
	entries, err := m.folder.tree(hash)
	m.note(err)
	delete(m.folder.trees, hash) // it is not needed again, and all of them are many
	for _, n := range entries {
		switch {
		case n.Omitted():
		case n.Kind == Dir:
			m.tree(n.Hash)
		default:
			m.note(n.extent().walk(m.folder.object, m.extent))
		}
	}
}

func (m *marker) extent(at extent) (bool, error) {
	if at.isList() {
		return m.follow(at.hash, at.size), nil
	}
	if m.size <= m.limit {
		m.object(at.hash)
	}
	return false, nil
}
