package repo

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// flatFiles has no loose refs.
type flatFiles string

func (f flatFiles) Read(name string, _ int64) []byte {
	return ReadPlain(filepath.Join(string(f), name), 1<<20)
}
func (flatFiles) Names(string) []string { return nil }
func (flatFiles) Has(string) bool       { return false }

func TestRefsAreReadFromAReftable(t *testing.T) {
	git := flatFiles("testdata/sha256")
	listed, refs := string(git.Read("listed", 0)), ReadRefs(git)
	if len(refs.Branches) == 0 || len(refs.Branches) != strings.Count(listed, "refs/heads/") {
		t.Fatal(refs.Branches)
	}
	for name, id := range refs.Branches {
		if !strings.Contains(listed, id+" refs/heads/"+name+"\n") {
			t.Error(name, id)
		}
	}
}

func FuzzReftable(f *testing.F) {
	tables, _ := filepath.Glob("testdata/*/reftable/*.ref")
	for _, path := range tables {
		table, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(table)
		f.Add(table[:len(table)/2])
	}
	f.Fuzz(func(_ *testing.T, table []byte) { _ = readReftable(table, map[string]string{}) }) // it must not panic
}
