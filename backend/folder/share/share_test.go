//go:build unix

package share

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// userHome makes a home folder that holds those folders.
func userHome(t *testing.T, folders ...string) string {
	home := filepath.Join(RealPath(t.TempDir()), "me")
	t.Setenv("HOME", home)
	for _, folder := range folders {
		check(t, os.MkdirAll(filepath.Join(home, folder), 0o700))
	}
	return home
}

func TestRefusals(t *testing.T) {
	home := userHome(t, "data/paddock/keys", "shop")
	check(t, os.Symlink(home+"/data", home+"/shop/link"))
	check(t, os.Symlink("loop", home+"/loop"))
	check(t, os.WriteFile(home+"/file", nil, 0o600))
	for path, want := range map[string]string{
		"": "not a full path", "shop": "not a full path", "~me": "not a full path", "~/missing": "does not exist", "~/file": "is a file",
		"~/loop": "cannot be opened", "/": "whole disk", "~": "whole home", "~/shop/../..": "whole home",
		"/dev": "system folder", "/usr": "needs that path",
		"~/data": "controls Paddock", "~/data/paddock/keys": "controls Paddock", "~/shop/link": "controls Paddock",
	} {
		if _, err := Resolve([]api.Folder{{Path: path}}, []string{"", home + "/shop/link/paddock"}); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", path, err)
		}
	}
	if _, err := Resolve([]api.Folder{{Path: "~/data"}, {Path: "~/shop/link/"}}, nil); err == nil || !strings.Contains(err.Error(), "twice") {
		t.Errorf("one folder by two names: %v", err)
	}
	if _, err := Resolve(make([]api.Folder, maxFolders+1), nil); !api.HasCode(err, api.CodeTooLarge) {
		t.Errorf("too many: %v", err)
	}
	if !holdsOnDisk(home+"/shop/link", home+"/data/paddock") {
		t.Error("a folder is not known by another spelling")
	}
}

func TestOddNamesAreShared(t *testing.T) {
	names := []string{"paddock-two", "..dots", "a b:c,d", "日本", "line\nbreak", `"$x"`}
	home := userHome(t, append(names, "paddock")...)
	for _, name := range names {
		got, err := Resolve([]api.Folder{{Path: "~/" + name + "/", Mode: api.ReadOnly}}, []string{"", home + "/paddock"})
		if !slices.Equal(got, []api.Folder{{Path: home + "/" + name, Mode: api.ReadOnly}}) {
			t.Errorf("%q: got %v, %v", name, got, err)
		}
	}
}

func TestVerifyNoticesASwappedFolder(t *testing.T) {
	home := userHome(t, "shop")
	shared := []api.Folder{{Path: home + "/shop"}}
	check(t, Verify(shared))
	check(t, os.Remove(home+"/shop"))
	if Verify(shared) == nil {
		t.Error("a missing folder passed")
	}
	check(t, os.Symlink(home, home+"/shop"))
	if Verify(shared) == nil {
		t.Error("a link passed")
	}
}

func TestInside(t *testing.T) {
	for _, c := range [][3]string{
		{"windows", `C:\a\B c`, "/mnt/c/a/B c"}, {"windows", `d:\`, "/mnt/d"}, {"darwin", `/Users/a\b`, `/Users/a\b`}, {"linux", "/:a", "/:a"},
	} {
		if got := Inside(c[0], c[1]); got != c[2] {
			t.Errorf("%v: got %s", c, got)
		}
	}
}

func TestComplete(t *testing.T) {
	userHome(t, "shop", "shed", ".hidden")
	for prefix, want := range map[string]string{"~/": "~/shed ~/shop", "~/sho": "~/shop", "~/.": "~/.hidden", "sh": "", "~/missing/": ""} {
		if got := Complete(prefix); got == nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %q", prefix, got)
		}
	}
}
