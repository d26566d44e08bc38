package checkpoint

import (
	"maps"
	"os"
	"slices"
)

// Copy gives the folder at one path the checkpoints of another, up to the newest one that is wanted.
// Those that it has stay, and the two share their packs where the disk can. It may be repeated.
//
// A folder's checkpoints move by Copy and then Remove, so a kill between the two loses nothing.
func (s *Store) Copy(from, to string, wanted func(Record) bool) error {
	folders, unlock, err := s.Lock(from, to)
	if err != nil {
		return err
	}
	defer unlock()
	source, target := folders[0], folders[1]
	taken := source.records
	for len(taken) > 0 && !wanted(taken[len(taken)-1]) {
		taken = taken[:len(taken)-1]
	}
	if len(taken) == 0 || source == target {
		return nil
	}
	if len(target.packs.index) == 0 {
		err = target.TakeAll(source)
	} else {
		_, err = target.Take(source, slices.Collect(maps.Keys(source.packs.index)))
	}
	if err == nil && target.settings.Budget == 0 && source.settings.Budget != 0 {
		err = target.SetBudget(source.settings.Budget)
	}
	if err != nil {
		return err
	}
	// The newest may be the one before an apply that was killed.
	newest := taken[len(taken)-1].Time
	if intent, _ := source.Intent(newest); len(intent) > 0 { // a damaged one is of no use at either path
		if err := target.Intend(newest, intent); err != nil {
			return err
		}
	}
	ids := map[string]bool{}
	for _, record := range taken {
		ids[record.ID] = true
	}
	merged := append(slices.DeleteFunc(slices.Clone(target.records), func(r Record) bool { return ids[r.ID] }), taken...)
	slices.SortStableFunc(merged, func(a, b Record) int { return a.Time.Compare(b.Time) })
	return target.rewriteLog(merged)
}

// Remove forgets the chosen checkpoints of a folder. With the last one, their space is freed.
func (f *Folder) Remove(chosen func(Record) bool) error {
	left := slices.DeleteFunc(slices.Clone(f.records), chosen)
	if len(left) == len(f.records) {
		return nil
	}
	if err := f.rewriteLog(left); err != nil || len(left) > 0 {
		return err
	}
	f.cache = nil
	os.Remove(f.file("cache-1"))
	return f.Prune(func(Record) bool { return true })
}
