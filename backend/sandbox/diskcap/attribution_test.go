package diskcap

import (
	"testing"

	"paddock/backend/text/quantity"
)

const mb = quantity.MB

// file is a large one in a shared folder that has just changed.
func file(name string, megabytes, changed int64) entry {
	return entry{Path: name, Shared: true, Large: true, Bytes: megabytes * mb, Fresh: megabytes * mb, Changed: changed}
}

func reserved(e entry) entry {
	e.Unwritten = e.Bytes
	return e
}

func old(e entry) entry {
	e.Fresh = 0
	return e
}

type moment struct {
	files   map[uint64]entry
	open    uint64
	started bool
	evidence
	want int64
}

func TestGrowthIsBlamedOnWhoeverCausedIt(t *testing.T) {
	type files = map[uint64]entry
	for name, moments := range map[string][]moment{
		"what was there before": {{files: files{1: old(file("a", 500, 1))}, evidence: evidence{wrote: 50 * mb}}},
		"the sandbox writes, renames, shortens and deletes": {
			{files: files{1: file("a", 50, 1)}, evidence: evidence{wrote: 50 * mb, others: 900 * mb}, want: 50},
			{files: files{1: file("b", 50, 2)}, want: 50},
			{files: files{1: file("b", 20, 3)}, want: 20},
			{},
		},
		"the person builds and cleans": {
			{files: files{1: file("a", 50, 1)}, evidence: evidence{wrote: 50 * mb}, want: 50},
			{files: files{1: old(file("a", 50, 1)), 2: file("mine", 900, 2)}, started: true, want: 50},
			{files: files{1: old(file("a", 50, 1))}, want: 50},
		},
		"it appends to the person's file": {
			{files: files{1: old(file("db", 500, 1))}},
			{files: files{1: file("db", 510, 2)}, evidence: evidence{wrote: 10 * mb}, want: 10},
		},
		"the person builds while it fills its home": {
			{files: files{1: file("mine", 300, 1)}, evidence: evidence{wrote: 300 * mb, ownGrowth: 300 * mb}},
		},
		"the person builds while it makes and deletes scratch files": {
			{files: files{1: file("mine", 300, 1)}, evidence: evidence{wrote: 300 * mb, cancelled: 300 * mb, others: 300 * mb}},
		},
		"scratch files do not hide what nobody else wrote": {
			{files: files{1: file("a", 300, 1)}, evidence: evidence{wrote: 2000 * mb, others: 10 * mb}, want: 290},
		},
		"nor what it has open": {
			{files: files{1: file("a", 300, 1)}, open: 1, evidence: evidence{wrote: 2000 * mb, others: 900 * mb}, want: 300},
		},
		"a write that the walk came too early for": {
			{files: files{1: file("a", 10, 1)}, evidence: evidence{wrote: 30 * mb, duringWalk: 30 * mb}, want: 10},
			{files: files{1: file("a", 30, 2)}, want: 30},
		},
		"it reserves space":         {{files: files{1: reserved(file("a", 900, 1))}, started: true, want: 900}},
		"the person reserves space": {{files: files{1: reserved(file("mine", 900, 1))}, evidence: evidence{wrote: 5 * mb}}},
		"the person's new file takes a deleted one's number": {
			{files: files{1: file("a", 50, 1)}, evidence: evidence{wrote: 50 * mb}, want: 50},
			{files: files{1: file("mine", 80, 2)}},
		},
	} {
		var l attribution
		for i, m := range moments {
			s := survey{Entries: map[key]entry{}, Writing: map[key]bool{{Inode: m.open}: true}}
			for inode, found := range m.files {
				s.Entries[key{Inode: inode}] = found
			}
			m.evidence.started = func(int64) bool { return m.started }
			if l.update(s, m.evidence); l.blamed() != m.want*mb {
				t.Errorf("%s, step %d: %d MB, want %d", name, i+1, l.blamed()/mb, m.want)
			}
		}
	}
}

func TestOnlyWhoFillsADiskIsPaused(t *testing.T) {
	for name, c := range map[string]struct {
		before, now, recent, total int64
		paused                     bool
		floor                      int64
	}{
		"above the floor":        {9000, 3000, 6000, 6000, false, 2048},
		"a fast writer":          {3000, 2000, 1000, 1000, true, 2048},
		"a slow writer":          {2049, 2047, 2, 500, true, 2048},
		"one of several writers": {3000, 2000, 50, 50, true, 2048},
		"a few lines of a log":   {2049, 2047, 1, 1, false, 2048},
		"the person filled it":   {9000, 500, 3, 300, false, 250},
	} {
		v := &volume{reserve: reserve, floor: reserve, free: c.now * mb, surveyed: c.before * mb}
		if paused := (disks{all: []*volume{v}}).filledBy(c.recent*mb, c.total*mb); paused != c.paused || v.floor != c.floor*mb {
			t.Errorf("%s: paused %t, with a floor of %d MB", name, paused, v.floor/mb)
		}
	}
}
