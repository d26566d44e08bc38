// Package foldertest makes, changes and reads folders for the tests of checkpoints, with no code of theirs.
package foldertest

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// T is what both testing and rapid provide.
type T interface {
	Helper()
	Fatal(args ...any)
	Fatalf(format string, args ...any)
}

// Must ends the test at an error.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Folder is the real path of a folder.
type Folder string

// New makes a folder in parent.
func New(t T, parent string) Folder {
	t.Helper()
	made, err := os.MkdirTemp(parent, "folder")
	Must(t, err)
	made, err = filepath.EvalSymlinks(made)
	Must(t, err)
	return Folder(made)
}

// At is the full path of one in the folder.
func (f Folder) At(path string) string { return filepath.Join(string(f), path) }

// Write writes files, given as path and content in turn, with the folders above them.
func (f Folder) Write(t T, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		Must(t, os.MkdirAll(filepath.Dir(f.At(pair[0])), 0o755))
		Must(t, os.WriteFile(f.At(pair[0]), []byte(pair[1]), 0o644))
	}
}

// Remove deletes paths with all that is in them, read-only folders too.
func (f Folder) Remove(t T, paths ...string) {
	t.Helper()
	for _, path := range paths {
		_ = filepath.WalkDir(f.At(path), func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				err = os.Chmod(path, 0o700)
			}
			return err
		})
		Must(t, os.RemoveAll(f.At(path)))
	}
}

// Text is a file's content, or "<none>".
func (f Folder) Text(path string) string {
	content, err := os.ReadFile(f.At(path))
	if err != nil {
		return "<none>"
	}
	return string(content)
}

// State is the type, the mode and the content of each path in a folder.
type State map[string]string

// State reads all of the folder.
func (f Folder) State(t T) State {
	t.Helper()
	state := State{}
	Must(t, filepath.WalkDir(string(f), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == string(f) {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		var content string
		if info.Mode().IsRegular() {
			var data []byte
			data, err = os.ReadFile(path)
			content = fmt.Sprintf("%.8x", sha256.Sum256(data))
		} else if info.Mode().Type() == fs.ModeSymlink {
			content, err = os.Readlink(path)
		}
		state[filepath.ToSlash(path[len(f)+1:])] = info.Mode().String() + " " + content
		return err
	}))
	return state
}

// Expect fails, and lists the differences, unless the folder is in that state.
func (f Folder) Expect(t T, want State) {
	t.Helper()
	got := f.State(t)
	paths := maps.Clone(got)
	maps.Copy(paths, want)
	var wrong []string
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		if got[path] != want[path] && len(wrong) < 20 {
			wrong = append(wrong, fmt.Sprintf("%q is %q, not %q", path, got[path], want[path]))
		}
	}
	if len(wrong) > 0 {
		t.Fatalf("the folder differs:\n%s", strings.Join(wrong, "\n"))
	}
}
