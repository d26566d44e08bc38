//go:build unix

package home

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSocketIsPrivateAndInAListedFolder(t *testing.T) {
	for _, name := range []string{"h", strings.Repeat("long", 30)} {
		h := At(filepath.Join(t.TempDir(), name))
		defer os.RemoveAll(h.spareFolder())
		must(0, h.Create())
		path := must(h.Socket("paddock"))
		must(0, os.WriteFile(path, nil, 0o600)) // as a killed service leaves it
		defer must(h.Listen()).Close()
		must(h.Dial(t.Context())).Close()
		if must(os.Stat(path)).Mode().Perm() != 0o600 || must(os.Stat(filepath.Dir(path))).Mode().Perm() != 0o700 {
			t.Errorf("%s is not private", path)
		}
		if !slices.Contains(h.Folders(), filepath.Dir(path)) {
			t.Errorf("%s could be shared with a sandbox", path)
		}
	}
}

func TestOpenSpareFolderIsRefused(t *testing.T) {
	h := At(filepath.Join(t.TempDir(), strings.Repeat("long", 30)))
	defer os.RemoveAll(h.spareFolder())
	must(0, os.Chmod(filepath.Dir(must(h.Socket("paddock"))), 0o755))
	if path, err := h.Socket("paddock"); err == nil {
		t.Errorf("got %s", path)
	}
}

func TestChildThatEndsIsQuoted(t *testing.T) {
	h := At(t.TempDir())
	for _, c := range [][2]string{{`echo first; echo "$PADDOCK_HOME" >&2`, h.Root}, {"true", ""}} {
		err := must(h.Spawn("child", exec.Command("sh", "-c", c[0]))).Await(t.Context(), func() bool { return false })
		if err == nil || !strings.HasSuffix(err.Error(), `"`+c[1]+`"`) {
			t.Errorf("%s: %v", c[0], err)
		}
	}
}
