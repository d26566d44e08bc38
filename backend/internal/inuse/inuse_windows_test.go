package inuse

import (
	"os"
	"path/filepath"
	"testing"
)

func TestARenameOutlastsAReader(t *testing.T) {
	folder := t.TempDir()
	file, draft := filepath.Join(folder, "file"), filepath.Join(folder, "draft")
	reader, err := os.Create(file)
	if err == nil {
		err = os.WriteFile(draft, []byte("new"), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	tries := 0
	err = Retry(func() error {
		if tries++; tries == 3 {
			reader.Close()
		}
		return os.Rename(draft, file)
	})
	if content, _ := os.ReadFile(file); err != nil || tries < 3 || string(content) != "new" {
		t.Errorf("%v after %d tries, with %q", err, tries, content)
	}
}
