package atomicfile

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expectFiles also finds any draft that was left behind.
func expectFiles(t *testing.T, folder string, want map[string]string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	must(t, err)
	got := map[string]string{}
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		got[entry.Name()] = string(content)
	}
	if !maps.Equal(got, want) {
		t.Errorf("the folder holds %q, not %q", got, want)
	}
}

func TestAFailedWriteNamesTheFileAndLeavesNoDraft(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "taken")
	must(t, os.Mkdir(path, 0o700))
	if err := Write(path, []byte("new"), 0o600); err == nil || !strings.HasPrefix(err.Error(), "write "+path+": ") {
		t.Error(err)
	}
	if err := Write(filepath.Join(folder, "missing", "file"), nil, 0o600); !errors.Is(err, fs.ErrNotExist) {
		t.Error(err)
	}
	expectFiles(t, folder, map[string]string{"taken": ""})
}

func TestSeveralWritersNeverMix(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	var writers sync.WaitGroup
	for _, letter := range "abcdefgh" {
		writers.Go(func() {
			err := WriteUnsynced(path, []byte(strings.Repeat(string(letter), 1<<16)), 0o600)
			seen, _ := os.ReadFile(path)
			if err != nil || len(seen) == 0 || strings.Count(string(seen), string(seen[:1])) != 1<<16 {
				t.Errorf("read %d bytes after %v", len(seen), err)
			}
		})
	}
	writers.Wait()
}
