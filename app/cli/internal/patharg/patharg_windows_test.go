package patharg

import (
	"path/filepath"
	"slices"
	"testing"

	"paddock/backend/api"
)

func TestADrivesColonIsNoMode(t *testing.T) {
	root := workIn(t, "shop")
	shop := filepath.Join(root, "shop")
	got, err := Folders([]string{shop, shop + ":ro", filepath.ToSlash(shop) + ":copy", `.\SHOP\`})
	want := []api.Folder{
		{Path: shop, Mode: api.Live}, {Path: shop, Mode: api.ReadOnly}, {Path: shop, Mode: api.Copy}, {Path: shop, Mode: api.Live},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestFilesTakeEitherSeparator(t *testing.T) {
	shop := filepath.Join(workIn(t, `shop\src`), "shop")
	t.Chdir(shop + `\src`)
	sandbox := api.Sandbox{Name: "a", Folders: []api.Folder{{Path: shop}}}
	for arg, want := range map[string]api.FileRef{
		`src\main.go`:   {Path: "src/main.go"},
		`.\gone.go`:     {Folder: shop, Path: "src/gone.go"},
		`..`:            {Folder: shop, Path: "."},
		shop + `/lib\x`: {Folder: shop, Path: "lib/x"},
	} {
		if got, err := Files(sandbox, []string{arg}); err != nil || !slices.Equal(got, []api.FileRef{want}) {
			t.Errorf("%s: got %v, %v", arg, got, err)
		}
	}
}
