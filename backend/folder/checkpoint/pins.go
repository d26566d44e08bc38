package checkpoint

import (
	"slices"

	"paddock/backend/api"
)

// A deletion of this many files, or of half of all, is a mass deletion.
const massDeletion = 50

func isMass(deleted, of int) bool { return deleted >= massDeletion || deleted > 0 && 2*deleted >= of }

// pinsFor returns the places in the log of the checkpoints to pin for a new one, given its changes since the last.
func (f *Folder) pinsFor(record Record, changes []Change) (pins []int) {
	pin := func(at int, changes []Change) {
		before := f.records[at]
		deleted := slices.DeleteFunc(slices.Clone(changes), func(c Change) bool {
			return c.Old.Kind != File && c.Old.Kind != Link || c.New.Kind != None && c.New.Kind != Dir
		})
		switch {
		case record.Kind != api.AfterUndo && f.anyHistoryLost(before.Tree, record.Tree, changes):
		case !isMass(len(deleted), before.Files):
			return
		case !isMass(len(slices.DeleteFunc(deleted, f.IgnoredBetween(before.Tree, record.Tree))), before.Files):
			// Every build deletes its output, so for what git ignores one pin serves a sandbox: on what it found at first.
			if first := slices.IndexFunc(f.records, func(r Record) bool { return r.SandboxID == record.SandboxID }); first >= 0 {
				at = first
			}
		}
		if !f.records[at].Pinned {
			pins = append(pins, at)
		}
	}
	pin(len(f.records)-1, changes)
	// A turn can also delete much in many small steps.
	if first := slices.IndexFunc(f.records, func(r Record) bool { return r.Turn == record.Turn }); record.Turn != "" && first >= 0 {
		if before := f.records[first]; !before.Pinned && isMass(before.Files-record.Files, before.Files) {
			whole, _ := f.Compare(before.Tree, record.Tree)
			pin(first, whole)
		}
	}
	return pins
}

// anyHistoryLost looks at the folder itself too, since a worktree's main .git is a folder of its own.
func (f *Folder) anyHistoryLost(before, after Hash, changes []Change) bool {
	return f.HistoryLost(Entry{Kind: Dir, Hash: before}, Entry{Kind: Dir, Hash: after}) ||
		slices.ContainsFunc(changes, func(c Change) bool { return IsGit(c.Path) && f.HistoryLost(c.Old, c.New) })
}
