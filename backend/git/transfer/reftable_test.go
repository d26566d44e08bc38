package transfer

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

// Git 2.56 wrote the tables, with several blocks and a deleted branch, and its for-each-ref wrote the list.
func TestAReftableReadsAsGitListsIt(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		folder := filepath.Join("../repo/testdata", format)
		listed, err := os.ReadFile(filepath.Join(folder, "listed"))
		want := map[string]string{}
		if readPacked(listed, want); err != nil || len(want) != 21 {
			t.Fatal(want, err)
		}
		if got, err := (Repository{Own: folder, Common: folder}).Refs(); err != nil || !maps.Equal(got, want) {
			t.Errorf("%s: got %v (%v), want %v", format, got, err, want)
		}
	}
}
