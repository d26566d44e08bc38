//go:build unix

package share

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestNothingOfALiveFolderConfiguresTheComputer(t *testing.T) {
	home := RealPath(t.TempDir())
	dotfiles := filepath.Join(home, "dotfiles")
	err := errors.Join(os.MkdirAll(dotfiles+"/bin", 0o700), os.WriteFile(dotfiles+"/npmrc", nil, 0o600), os.Mkdir(home+"/.config", 0o700),
		os.Symlink(dotfiles+"/bin", home+"/bin"), os.Symlink(dotfiles+"/npmrc", home+"/.npmrc"), os.Symlink("/usr/bin", dotfiles+"/out"))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("PATH", strings.Join([]string{
		dotfiles + "/.venv/bin", home + "/bin", "node_modules/.bin", dotfiles + "/out", dotfiles + "2", "/usr/bin",
	}, ":"))
	Distrust(dotfiles)
	if got := os.Getenv("PATH"); got != dotfiles+"2:/usr/bin" {
		t.Errorf("PATH is %s", got)
	}
	if !Distrusted(home+"/.npmrc") || Distrusted(home+"/.config/pip/pip.conf") || Distrusted("") {
		t.Error("only the setting that leads into the folder is distrusted")
	}

	if err := os.Symlink(dotfiles, home+"/.config/containers"); err != nil {
		t.Fatal(err)
	}
	for mode, refused := range map[api.ShareMode]bool{api.Live: true, api.Copy: false, api.ReadOnly: false} {
		if _, err := Resolve([]api.Folder{{Path: dotfiles, Mode: mode}}, nil); (err != nil) != refused {
			t.Errorf("with Podman's settings in it, %s: %v", mode, err)
		}
	}
}
