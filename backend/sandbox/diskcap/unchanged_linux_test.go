package diskcap

import (
	"os"
	"testing"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

func TestTheCountOfASharedFolderStandsUntilThatCanHaveGrown(t *testing.T) {
	folder := foldertest.New(t, t.TempDir())
	folder.Write(t, "deep/file", "one")
	task := surveyRequest{Site: Site{Places: []Place{{Kind: api.DiskShared, Path: string(folder), Inside: "/p"}}}}
	var count sharedCount
	expect := func(when string, want bool) {
		t.Helper()
		if got := count.unchanged(t.Context(), task.Site.Places); got != want {
			t.Errorf("%s: unchanged is %v", when, got)
		}
		found, err := task.run(t.Context())
		foldertest.Must(t, err)
		count.keep(found)
	}
	expect("at first", false)
	expect("with no change", true)
	folder.Write(t, "deep/file", "two")
	expect("after a write", false)
	expect("with no further change", true)
	foldertest.Must(t, os.Truncate(folder.At("deep/file"), 10*large))
	expect("after a truncation", false)
	expect("beside a hole", false)
}
