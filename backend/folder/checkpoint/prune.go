package checkpoint

import (
	"cmp"
	"os"
	"slices"
)

const (
	maxRecords = 10_000
	// Prune looks at every tree, so it waits for this many more.
	spareRecords = maxRecords / 10
)

// Used is the space that the folder's checkpoints take.
func (f *Folder) Used() int64 { return f.packs.used() + f.logSize }

// Budget is the space above which old checkpoints are pruned.
func (f *Folder) Budget() int64 { return cmp.Or(f.settings.Budget, DefaultBudget) }

// SetBudget changes it. Prune applies it.
func (f *Folder) SetBudget(bytes int64) error {
	changed := f.settings
	changed.Budget, f.prunedTo = bytes, 0
	return f.saveSettings(changed)
}

// Crowded reports whether it is time to Prune. What may not be pruned can exceed
// the budget, so after one attempt it waits for some growth.
func (f *Folder) Crowded() bool {
	return f.Used() > max(f.Budget(), f.prunedTo+f.Budget()/20) ||
		len(f.records) > max(maxRecords, f.prunedRecords)+spareRecords
}

// Prune drops checkpoints until the rest fit well within the budget, and frees
// what no checkpoint holds. The newest, the pinned and those to keep stay.
func (f *Folder) Prune(keep func(Record) bool) error {
	defer func() { f.prunedTo, f.prunedRecords = f.Used(), len(f.records) }()
	f.loadCache()
	m := newMarker(f)
	m.tree(f.cache.root.Hash)
	for _, tree := range f.settings.Kept {
		m.tree(tree)
	}
	stays := make([]bool, len(f.records))
	var others []int // the newest first
	for i, record := range slices.Backward(f.records) {
		if stays[i] = i == len(f.records)-1 || record.Pinned || keep(record); stays[i] {
			m.record(record)
		} else if i >= len(f.records)-maxRecords {
			others = append(others, i)
		}
	}
	// A folder that fills its budget by itself still has some history.
	room := max(f.Budget()*4/5, m.size+f.Budget()/10)
	if f.Used() <= f.Budget() {
		room = max(room, f.Budget())
	}
	for _, i := range f.choose(m, others, room) {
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

// choose marks and returns those of the records, given newest first, that fit in the room. The newest get half of it.
// The rest goes to the longest stretches of cheap ones, so that the versions of one huge file do not push out all before them.
func (f *Folder) choose(m *marker, records []int, room int64) (chosen []int) {
	start := m.position()
	spare := room - start.size
	var stretches [][]int // each begins with a record that costs much, given those after it
	for _, i := range records {
		before := m.size
		if m.record(f.records[i]); len(stretches) == 0 || m.size-before > spare/50 {
			stretches = append(stretches, nil)
		}
		stretches[len(stretches)-1] = append(stretches[len(stretches)-1], i)
	}
	if m.size <= room {
		return records
	}
	m.rewind(start)
	take := func(records []int, room int64) {
		for _, i := range records {
			if !m.recordWithin(f.records[i], room) {
				return
			}
			chosen = append(chosen, i)
		}
	}
	take(records, start.size+spare/2)
	slices.SortStableFunc(stretches, func(a, b []int) int { return len(b) - len(a) })
	for _, stretch := range stretches {
		take(stretch, room)
	}
	return chosen
}
