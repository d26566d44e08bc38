//go:build unix

package patharg

import (
	"os"
	"slices"
	"testing"

	"paddock/app/cli/internal/session/sessiontest"
	"paddock/backend/api"
)

func TestOnlyAKnownEndingIsAMode(t *testing.T) {
	root := workIn(t, "a:b", "c:ro")
	got, err := Folders([]string{".", "a:b", "a:b:ro", "c:ro:rw", "a:b:copy"})
	want := []api.Folder{
		{Path: root, Mode: api.Live}, {Path: root + "/a:b", Mode: api.Live}, {Path: root + "/a:b", Mode: api.ReadOnly},
		{Path: root + "/c:ro", Mode: api.Live}, {Path: root + "/a:b", Mode: api.Copy},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	for _, refused := range []string{"a:b:cow", ":ro", ""} {
		if got, err := Folders([]string{refused}); err == nil {
			t.Errorf("%q gave %v", refused, got)
		}
	}
}

func TestFiles(t *testing.T) {
	root := workIn(t, "shop/src", "shop/lib")
	shop, lib := root+"/shop", root+"/shop/lib"
	for symlink, target := range map[string]string{"shortcut": shop, "shop/to-lib": lib} {
		if err := os.Symlink(target, symlink); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(shop + "/src")
	sandbox := api.Sandbox{Name: "a", Folders: []api.Folder{{Path: shop}, {Path: lib}}}
	for arg, want := range map[string]api.FileRef{
		"main.go":            {Path: "main.go"},
		"./gone.go":          {Folder: shop, Path: "src/gone.go"},
		"..":                 {Folder: shop, Path: "."},
		lib + "/x":           {Folder: lib, Path: "x"},
		root + "/shortcut/x": {Folder: shop, Path: "x"},
		"../to-lib":          {Folder: shop, Path: "to-lib"},
	} {
		if got, err := Files(sandbox, []string{arg}); err != nil || !slices.Equal(got, []api.FileRef{want}) {
			t.Errorf("%s: got %v, %v", arg, got, err)
		}
	}
	for arg, want := range map[string]string{"": "A path is empty.", "../../x": "../../x is in none of the folders of a"} {
		if _, err := Files(sandbox, []string{arg}); sessiontest.Message(err) != want {
			t.Errorf("%q: got %v", arg, err)
		}
	}
}
