//go:build unix

package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"testing"
)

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
