package share

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestNoEnginesFolderIsShared(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("XDG_DATA_HOME", "")
	for name, refused := range map[string]bool{
		".docker/run": true, ".local/share/containers/storage": true, ".local/share/docker": true, "code/.docker": false,
	} {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(path, 0o700); err != nil {
			t.Fatal(err)
		}
		_, err := Resolve([]api.Folder{{Path: path, Mode: api.ReadOnly}}, nil)
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "its engine") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
