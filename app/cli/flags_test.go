package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"paddock/backend/api"
)

func TestOnlyAKnownEndingIsAMode(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	for _, name := range []string{"a:b", "c:ro"} {
		if err := os.Mkdir(filepath.Join(root, name), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(root)
	got, err := parseFolders([]string{".", "a:b", "a:b:ro", "c:ro:rw", "a:b:copy"})
	want := []api.Folder{{Path: root, Mode: api.Live}, {Path: root + "/a:b", Mode: api.Live}, {Path: root + "/a:b", Mode: api.ReadOnly}, {Path: root + "/c:ro", Mode: api.Live},
		{Path: root + "/a:b", Mode: api.Copy}}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for _, refused := range []string{"a:b:cow", ":ro", ""} {
		if got, err := parseFolders([]string{refused}); err == nil {
			t.Errorf("%q gave %v", refused, got)
		}
	}
}

func TestNamesComeFromFolders(t *testing.T) {
	taken := []api.Sandbox{{Name: "Shop"}, {Name: "shop-2"}}
	for folder, want := range map[string]string{"/a/My App": "my-app", "/a/shop": "shop-3", "/a/.dots": "dots", "/a/项目": "sandbox"} {
		if got := freeName(folder, taken); got != want {
			t.Errorf("%s: got %s, want %s", folder, got, want)
		}
	}
}
