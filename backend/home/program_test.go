//go:build unix

package home

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestProgramsOfTheMacOSAppFindEachOther(t *testing.T) {
	folder := must(filepath.EvalSymlinks(t.TempDir()))
	names := []string{"paddock", "paddock-service", "paddock-desktop", "paddock-tray"}
	for _, name := range names {
		must(0, os.WriteFile(filepath.Join(folder, name), []byte(name), 0o755))
	}
	app := filepath.Join(folder, "My Apps", "Paddock.app")
	must(exec.Command("../../build/darwin/bundle.sh", app, "1.2.3", folder).Output())
	link := filepath.Join(t.TempDir(), "paddock")
	must(0, os.Symlink(app+"/Contents/MacOS/paddock", link))

	for _, self := range []string{link, app + "/Contents/MacOS/paddock-desktop", app + "/Contents" + trayBundle + "/paddock-tray"} {
		for _, name := range names {
			if found, ok := InstalledWith(self, name); !ok || string(must(os.ReadFile(found))) != name {
				t.Errorf("%s looked for %s, and found %q", self, name, found)
			}
		}
	}
}
