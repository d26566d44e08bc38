//go:build unix

package cleanup

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"paddock/backend/api"
)

func TestAWorkspaceThatNoSandboxShares(t *testing.T) {
	r := newRig(t)
	top := r.Loader.Home().Workspaces()
	left, used := filepath.Join(top, "default", "old"), filepath.Join(top, "blog", "live")
	r.check(os.MkdirAll(filepath.Join(left, "empty"), 0o755))
	r.check(os.MkdirAll(used, 0o755))
	r.check(os.WriteFile(filepath.Join(left, "run.sh"), []byte("work"), 0o700))
	outside := filepath.Join(t.TempDir(), "outside")
	r.check(os.WriteFile(outside, []byte("not the workspace's"), 0o600))
	r.check(os.Symlink(outside, filepath.Join(left, "link")))
	r.sandboxes.list = []Sandbox{{ID: "1", Name: "live", Folders: []string{used}}}

	listed, err := r.List(t.Context(), "")
	r.check(err)
	if len(listed.Items) != 2 || listed.Items[1].Name != "default/old" || listed.Items[1].Size != 4 || listed.Items[1].Kept != "" {
		t.Fatalf("listed %+v", listed.Items)
	}
	if _, err := r.Archive(t.Context(), idOf(api.StoredWorkspace, "blog/live")); !api.HasCode(err, api.CodeNotFound) {
		t.Errorf("archiving one that is in use: %v", err)
	}
	_, err = r.Clean(t.Context(), api.Clean{All: true, Checkpoints: true, Force: true})
	r.check(err)

	write, err := r.Archive(t.Context(), listed.Items[1].ID)
	r.check(err)
	var saved bytes.Buffer
	r.check(write(&saved))
	archive, err := zip.NewReader(bytes.NewReader(saved.Bytes()), int64(saved.Len()))
	r.check(err)
	var got string
	for _, file := range archive.File {
		opened, err := file.Open()
		r.check(err)
		content, err := io.ReadAll(opened)
		r.check(err)
		got += fmt.Sprintf("%s %.4s %s;", file.Name, file.Mode(), content)
	}
	if want := "empty/ drwx ;link Lrwx " + outside + ";run.sh -rwx work;"; got != want {
		t.Errorf("after a full cleaning the archive has %q, want %q", got, want)
	}

	r.check(r.Remove(t.Context(), api.RemoveStored{ID: listed.Items[1].ID}))
	for path, want := range map[string]bool{left: false, used: true, outside: true} {
		if _, err := os.Lstat(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
}
