//go:build unix

package setup

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestLinksStayInTheFolderAndAFIFOHoldsNothingUp(t *testing.T) {
	outside := folderOf(t, map[string]string{"devcontainer.json": `{"image": "outside"}`})
	link := func(target string) func(string) error {
		return func(path string) error { return os.Symlink(target, path) }
	}
	fifo := func(path string) error { return syscall.Mkfifo(path, 0o644) }
	for name, test := range map[string]struct {
		path          string
		plant         func(path string) error
		image, reason string
	}{
		"a link inside":        {".devcontainer.json", link("real.json"), "docker.io/library/inside", ""},
		"a link out":           {".devcontainer.json", link(filepath.Join(outside, "devcontainer.json")), "", "escapes"},
		"a folder linked out":  {".devcontainer", link(outside), "", "escapes"},
		"a link to nothing":    {".devcontainer.json", link("gone"), "", "no such file"},
		"a link to itself":     {".devcontainer.json", link(".devcontainer.json"), "", "too many"},
		"a FIFO":               {".devcontainer.json", fifo, "", "not an ordinary file"},
		"a FIFO as the folder": {".devcontainer", fifo, "", ""},
		"a FIFO as a hint":     {"go.mod", fifo, "", ""},
	} {
		folder := folderOf(t, map[string]string{"real.json": `{"image": "inside"}`})
		check(t, test.plant(filepath.Join(folder, test.path)))
		found := suggested(t, folder)
		var image, reason string
		for _, it := range found.Images {
			image += it.Image
		}
		for _, it := range found.PassedOver {
			reason += it.Reason
		}
		if image != test.image || !strings.Contains(reason, test.reason) || (reason == "") != (test.reason == "") || len(found.Commands) > 0 {
			t.Errorf("%s: %+v", name, found)
		}
	}
}
