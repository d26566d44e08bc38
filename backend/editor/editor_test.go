//go:build unix

package editor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/editor/sshconfig"
	"paddock/backend/home"
)

func TestEachEditorGetsItsAddressOnceTheIncludeIsAgreed(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"HOME", "PATH"} {
		t.Setenv(name, folder)
	}
	t.Setenv("VISUAL", "zed --wait")
	files := sshconfig.Files{Home: home.At(folder), Program: "/bin/paddock"}
	sandbox := api.Sandbox{Name: "Shop", Location: "tower", Workdir: "/code/a b&c#é"}
	state := api.State{Sandboxes: []api.Sandbox{sandbox}, Remotes: []api.Remote{{Name: "tower"}}}
	refused := func(id string, agreed bool, want string) {
		t.Helper()
		if _, err := Open(files, state, sandbox, id, agreed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v, want %q", id, err, want)
		}
	}
	refused("", true, "No editor")
	refused("nano", true, "Choose one of code, cursor")
	refused("cursor", true, "put `cursor` on the PATH")
	const record = `echo "$*" > "$HOME/called"`
	for program, script := range map[string]string{"code": record, "zed": record, "jetbrains-toolbox": record, "cursor": "exit 3"} {
		if err := os.WriteFile(filepath.Join(folder, program), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	refused("code", false, files.Include())
	if _, err := os.Stat(sshconfig.UserConfig()); err == nil || List(files).Included {
		t.Fatal("the config was written unasked")
	}
	refused("cursor", true, "Cursor did not start: exit status 3")

	const path = "/code/a%20b%26c%23%C3%A9\n"
	for id, want := range map[string]string{
		"vscode": "--folder-uri vscode-remote://ssh-remote+shop.tower.paddock" + path, "": "ssh://shop.tower.paddock" + path,
		"jetbrains": "jetbrains://gateway/ssh/environment?h=shop.tower.paddock&launchIde=true&projectHint=" + path,
	} {
		_, err := Open(files, state, sandbox, id, false)
		if got, _ := os.ReadFile(filepath.Join(folder, "called")); err != nil || string(got) != want {
			t.Errorf("%q got %q, %v", id, got, err)
		}
	}
	state.Sandboxes = append(state.Sandboxes, api.Sandbox{Name: "shop.tower", Location: api.Local})
	refused("code", true, "leads to another sandbox")
}
