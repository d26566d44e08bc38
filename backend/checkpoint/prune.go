package checkpoint

import (
	"cmp"
	"errors"
	"os"
)

const (
	maxRecords = 2000
	maxPacks   = 200
	smallPack  = 4 << 20
)

// Used is the space that the folder's checkpoints take.
func (f *Folder) Used() int64 { return f.packs.used() + f.logSize }

// Budget is the space above which old checkpoints are pruned.
func (f *Folder) Budget() int64 { return cmp.Or(f.settings.Budget, DefaultBudget) }

// SetBudget changes it. Prune applies it.
func (f *Folder) SetBudget(bytes int64) error {
	changed := f.settings
	changed.Budget = bytes
	return f.saveSettings(changed)
}

// Crowded reports whether it is time to Prune. What may not be pruned can exceed
// the budget, so after one attempt it waits for some growth.
func (f *Folder) Crowded() bool {
	return f.Used() > max(f.Budget(), f.prunedTo+f.Budget()/20) ||
		len(f.records) > maxRecords && len(f.records)%100 == 1 || len(f.packs.sizes) > maxPacks && len(f.packs.sizes)%50 == 1
}

// Prune drops the oldest checkpoints until the rest fit well within the budget, and
// frees what no checkpoint holds. The newest, the pinned and those to keep stay.
func (f *Folder) Prune(keep func(Record) bool) error {
	defer func() { f.prunedTo = f.Used() }()
	f.loadCache()
	m := marker{folder: f, live: map[Hash]bool{}}
	m.tree(f.cache.root.Hash)
	for _, tree := range f.settings.Kept {
		m.tree(tree)
	}
	stays := make([]bool, len(f.records))
	for i, record := range f.records {
		if stays[i] = i == len(f.records)-1 || record.Pinned || keep(record); stays[i] {
			m.record(record)
		}
	}
	room := f.Budget() * 4 / 5
	if f.Used() <= f.Budget() || m.size > f.Budget() {
		room = max(f.Budget(), m.size+f.Budget()/10)
	}
	for i := len(f.records) - 1; i >= max(0, len(f.records)-maxRecords*9/10); i-- {
		m.fresh = m.fresh[:0]
		if m.record(f.records[i]); m.size > room && len(m.fresh) > 0 {
			for _, hash := range m.fresh {
				delete(m.live, hash)
			}
			break
		}
		stays[i] = true
	}
	if m.err != nil {
		return m.err
	}
	var left []Record
	for i, record := range f.records {
		if stays[i] {
			left = append(left, record)
		}
	}
	// In this order, nothing on disk ever names what is gone.
	os.Remove(f.file("cache-1"))
	if f.cache != nil {
		defer f.saveCache()
	}
	if len(left) < len(f.records) {
		if err := f.rewriteLog(left); err != nil {
			return err
		}
	}
	return f.explain(f.packs.sweep(m.live))
}

// marker finds the objects that trees need.
type marker struct {
	folder *Folder
	live   map[Hash]bool // true once it has been followed, since a file can have the very bytes of a tree
	fresh  []Hash
	size   int64
	err    error
}

func (m *marker) record(record Record) {
	m.tree(record.Tree)
	m.tree(record.From)
}

func (m *marker) object(hash Hash) {
	if _, marked := m.live[hash]; !marked {
		m.live[hash], m.fresh = false, append(m.fresh, hash)
		m.size += int64(m.folder.packs.index[hash].length) + indexRecord
	}
}

// follow marks an object that names others, and reports whether those are yet to be marked.
func (m *marker) follow(hash Hash) bool {
	m.object(hash)
	followed := m.live[hash]
	m.live[hash] = true
	return !followed
}

// note lets pruning go on past what is damaged for good, but not past what could not be read just now.
func (m *marker) note(err error) {
	if !errors.Is(err, errDamaged) {
		m.err = cmp.Or(m.err, err)
	}
}

func (m *marker) tree(hash Hash) {
	if hash == (Hash{}) || !m.follow(hash) {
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
		case n.Size <= pieceSize:
			m.object(n.Hash)
		case m.follow(n.Hash):
			pieces, err := m.folder.pieces(n.Entry)
			m.note(err)
			for _, piece := range pieces {
				m.object(piece)
			}
		}
	}
}
