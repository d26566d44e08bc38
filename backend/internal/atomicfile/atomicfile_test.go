//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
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

func TestWriteSetsTheModeAndWritesThroughNoLink(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o077))
	for _, write := range []func(string, []byte, fs.FileMode) error{Write, WriteUnsynced} {
		t.Chdir(t.TempDir())
		must(t, os.WriteFile("target", []byte("old"), 0o600))
		must(t, os.Symlink("target", "soft"))
		must(t, os.Link("target", "hard"))
		must(t, write("soft", []byte("new"), 0o644))
		must(t, write("hard", []byte("new"), 0o644))
		expectFiles(t, ".", map[string]string{"target": "old", "soft": "new", "hard": "new"})
		if info, err := os.Lstat("soft"); err != nil || info.Mode() != 0o644 {
			t.Error(info, err)
		}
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

func TestDraftsReplaceOnlyWhenToldAndStayInTheRoot(t *testing.T) {
	folder, outside := t.TempDir(), t.TempDir()
	root, err := os.OpenRoot(folder)
	must(t, err)
	defer root.Close()
	draft := func(content string) *Draft {
		d, err := Create(root, "file", 0o600)
		must(t, err)
		_, err = d.WriteString(content)
		must(t, err)
		return d
	}
	must(t, draft("first").Add("file"))
	if err := draft("second").Add("file"); !errors.Is(err, fs.ErrExist) {
		t.Error(err)
	}
	draft("third").Discard()
	expectFiles(t, folder, map[string]string{"file": "first"})

	last := draft("last")
	must(t, last.Replace("file"))
	last.Discard()
	must(t, root.Symlink(outside, "out"))
	if _, err := Create(root, "out/file", 0o600); err == nil || draft("stray").Replace("out/file") == nil {
		t.Error("a link out of the root was followed")
	}
	expectFiles(t, folder, map[string]string{"file": "last", "out": ""})
	expectFiles(t, outside, nil)
}
