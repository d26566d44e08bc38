package checkpoint

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"testing"

	"paddock/tests/foldertest"
)

func (s *subject) onDisk() (total int64) {
	must(s.t, filepath.WalkDir(s.store, func(_ string, entry fs.DirEntry, err error) error {
		must(s.t, err)
		info, err := entry.Info()
		if err == nil && !entry.IsDir() {
			total += info.Size()
		}
		return err
	}))
	return total
}

func TestPruningHoldsTheBudgetButSparesTheOneBeforeAMassDeletion(t *testing.T) {
	s := newSubject(t)
	const budget = 3 << 20
	must(t, s.SetBudget(budget))
	states := map[string]foldertest.State{}
	take := func() Record {
		record := s.record()
		states[record.ID] = s.disk.State(t)
		if s.Crowded() {
			must(t, s.Prune(func(Record) bool { return false }))
		}
		if used := s.onDisk(); used > budget+4096 {
			t.Fatalf("%d bytes are used", used)
		}
		return record
	}
	s.disk.Write(t, "a", "a", "b", "b", "c", "c", "d", "d", "e", "e", "large", noise(pieceSize+9))
	ordinary := take()
	s.disk.Remove(t, "a")
	beforeDeletion := take()
	s.disk.Remove(t, "b", "c", "large")
	s.disk.Write(t, "named", "kept by name")
	named := s.scan()
	must(t, s.Keep("base", named))
	s.disk.Remove(t, "named")
	var churned []Record
	for range 20 {
		s.disk.Write(t, "churn", noise(300<<10))
		churned = append(churned, take())
	}

	s.reopen()
	has := func(record Record) bool {
		return slices.ContainsFunc(s.Records(), func(r Record) bool { return r.ID == record.ID })
	}
	if has(churned[5]) || !has(churned[18]) || !has(beforeDeletion) || len(s.Records()) < 4 || s.text(named, "named") != "kept by name" {
		t.Fatalf("left: %+v", s.Records())
	}
	for _, record := range s.Records() {
		s.goBack(record.Tree)
		s.disk.Expect(t, states[record.ID])
	}

	must(t, s.Delete(ordinary.ID))
	must(t, s.Delete(beforeDeletion.ID))
	must(t, s.Keep("base", Hash{}))
	before := s.onDisk()
	must(t, s.Prune(func(Record) bool { return true }))
	if freed := before - s.onDisk(); freed < pieceSize {
		t.Errorf("deleting the pinned one freed %d bytes", freed)
	}
}

func TestManySmallDeletionsInOneTurnPinItsStart(t *testing.T) {
	s := newSubject(t)
	for i := range 10 {
		s.disk.Write(t, fmt.Sprint(i), "")
	}
	for i := range 6 {
		_, err := s.Add(Record{ID: fmt.Sprint(i), Turn: "turn", Tree: s.scan(), Files: 10 - i})
		must(t, err)
		if pinned := s.Records()[0].Pinned; pinned != (i == 5) {
			t.Errorf("with %d of 10 files deleted, pinned is %v", i, pinned)
		}
		s.disk.Remove(t, fmt.Sprint(i))
	}
}

func TestBuildsThatDeleteTheirOutputPinOnlyWhatWasThereAtFirst(t *testing.T) {
	s := newSubject(t)
	s.disk.Write(t, ".gitignore", "dist/\n")
	for build := range 3 {
		for i := range massDeletion {
			s.disk.Write(t, fmt.Sprint("dist/", i), fmt.Sprint(build))
		}
		s.record()
		s.disk.Remove(t, "dist")
		s.record()
	}
	for i, record := range s.Records() {
		if record.Pinned != (i == 0) {
			t.Errorf("checkpoint %d: pinned is %v", i, record.Pinned)
		}
	}
}

func TestTheVersionsOfAHugeFileDoNotCostTheSmallHistory(t *testing.T) {
	s := newSubject(t)
	must(t, s.SetBudget(8<<20))
	s.disk.Write(t, "database", noise(pieceSize+9))
	const small = 15
	for i := range small + 20 {
		if i < small {
			s.disk.Write(t, "code", fmt.Sprint(i))
		} else {
			s.disk.Write(t, "database", noise(pieceSize+9))
		}
		if s.record(); s.Crowded() {
			must(t, s.Prune(func(Record) bool { return false }))
		}
	}
	s.reopen()
	if count := len(s.Records()); count < small+3 || s.Used() > s.Budget() {
		t.Fatalf("%d checkpoints take %d bytes", count, s.Used())
	}
	for i, record := range s.Records() {
		if s.text(record.Tree, "code") != fmt.Sprint(min(i, small-1)) || len(s.text(record.Tree, "database")) != pieceSize+9 {
			t.Errorf("checkpoint %d is not whole", i)
		}
	}
}

func TestTheLogHoldsTenThousandAndIsSeldomPruned(t *testing.T) {
	s := newSubject(t)
	s.disk.Write(t, "file", "one")
	tree, prunes := s.scan(), 0
	for i := range maxRecords + 2*spareRecords + 10 {
		_, err := s.Add(Record{ID: fmt.Sprint(i), Tree: tree, Files: 1})
		if must(t, err); s.Crowded() {
			must(t, s.Prune(func(Record) bool { return false }))
			prunes++
		}
	}
	if s.reopen(); prunes != 2 || len(s.Records()) != maxRecords+8 {
		t.Errorf("%d prunes left %d", prunes, len(s.Records()))
	}
}
