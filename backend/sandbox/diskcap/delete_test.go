package diskcap

import (
	"os"
	"path/filepath"
	"testing"

	"paddock/backend/api"
	"paddock/backend/link"
)

func TestDeletingFollowsNoLinkOutOfTheSandbox(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	volume, root, computer := t.TempDir(), t.TempDir(), t.TempDir()
	home := filepath.Join(root, link.HomeDir)
	check(os.MkdirAll(home, 0o755))
	for _, folder := range []string{volume, home, computer} {
		check(os.WriteFile(filepath.Join(folder, "thesis"), []byte("work"), 0o644))
	}
	site := Site{Places: []Place{{Kind: api.DiskHome, Path: volume, Inside: link.HomeDir}}}
	task := surveyRequest{Site: site, Delete: []string{link.HomeDir + "/thesis"}}

	task.delete(t.Context(), root)
	check(os.Remove(home)) // which it has emptied

	check(os.Symlink(computer, home))
	task.delete(t.Context(), root)
	if content, _ := os.ReadFile(filepath.Join(computer, "thesis")); string(content) != "work" {
		t.Errorf("the computer's own file holds %q", content)
	}
}
