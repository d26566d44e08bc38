package sshconfig

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/home"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

func TestTheIncludeGoesFirstOnceAndLosesNothing(t *testing.T) {
	files := Files{Home: home.At("/data")}
	line := files.Include()
	for before, want := range map[string]string{
		"":                       line + "\n",
		"Host a\n  User b":       line + "\nHost a\n  User b",
		"Host a\r\n  User b\r\n": line + "\r\nHost a\r\n  User b\r\n",
		byteOrderMark + "Host a": byteOrderMark + line + "\nHost a",
		"# caf\xe9\n":            line + "\n# caf\xe9\n",
		"Host=a\n" + line:        line + "\nHost=a\n" + line,
		"# " + line:              line + "\n# " + line,
		"# mine\n  Include /data/config/ssh/config\n": "# mine\n  Include /data/config/ssh/config\n",
	} {
		path := filepath.Join(t.TempDir(), "config")
		check(t, os.WriteFile(path, []byte(before), 0o600), os.Chmod(path, 0o640), files.AddTo(path), files.AddTo(path))
		if info, _ := os.Stat(path); read(t, path) != want || info.Mode() != 0o640 {
			t.Errorf("%q became %q, with mode %v", before, read(t, path), info.Mode())
		}
	}
}

func TestTheIncludeIsWrittenThroughSymlinks(t *testing.T) {
	t.Chdir(t.TempDir())
	files := Files{Home: home.At("/data")}
	check(t, os.MkdirAll("dotfiles/ssh", 0o700), os.WriteFile("dotfiles/real", []byte("Host a\n"), 0o600), os.Symlink("dotfiles/ssh", ".ssh"),
		os.Symlink("../real", ".ssh/config"), os.Symlink("../later", ".ssh/dangling"), os.Symlink("loop", ".ssh/loop"),
		os.WriteFile(".ssh/wide", []byte("\xff\xfeH\x00"), 0o600))
	check(t, files.AddTo(".ssh/config"), files.AddTo(".ssh/dangling"), files.AddTo("new/config"))
	for path, rest := range map[string]string{"dotfiles/real": "Host a\n", "dotfiles/later": "", "new/config": ""} {
		if got := read(t, path); got != files.Include()+"\n"+rest {
			t.Errorf("%s holds %q", path, got)
		}
	}
	if target, _ := os.Readlink(".ssh/config"); target != "../real" {
		t.Errorf("the symlink leads to %q", target)
	}
	for _, path := range []string{".ssh/loop", ".ssh/wide", "dotfiles/ssh"} {
		if err := files.AddTo(path); err == nil || !strings.Contains(err.Error(), files.Include()) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestSSHReadsOddPathsAndKeepsTheUsersSettingsApart(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "it's 100% [odd]")
	files := Files{Home: home.At(folder), Program: filepath.Join(folder, "paddock")}
	user := filepath.Join(t.TempDir(), "config")
	_, err := files.Write()
	check(t, err, os.WriteFile(files.Program, []byte("#!/bin/sh\necho \"$*\" > \"$PADDOCK_HOME/called\"\n"), 0o700),
		os.WriteFile(user, []byte("User me\nHost *\n  ForwardAgent yes\n  ForwardX11 yes\n"), 0o600), files.AddTo(user))
	for host, wanted := range map[string][]string{
		"box.paddock":   {"forwardagent no", "forwardx11 no", "user agent", "userknownhostsfile " + files.path("known_hosts")},
		"other.example": {"forwardagent yes", "user me"},
	} {
		settings, err := exec.Command("ssh", "-G", "-F", user, host).CombinedOutput()
		for _, want := range wanted {
			if !strings.Contains(string(settings), "\n"+want+"\n") {
				t.Fatalf("%s lacks %q: %v\n%s", host, want, err, settings)
			}
		}
	}
	_ = exec.Command("ssh", "-F", user, "box.paddock").Run() // the script speaks no SSH
	if got := read(t, filepath.Join(folder, "called")); got != "ssh-proxy box.paddock\n" {
		t.Errorf("the proxy got %q", got)
	}

	pin := read(t, files.path("known_hosts"))
	if _, err := files.Write(); err != nil || read(t, files.path("known_hosts")) != pin {
		t.Error("the key changed:", err)
	}
	check(t, os.WriteFile(files.path("host_key"), nil, 0o600))
	if _, err := files.HostKey(); err != nil || read(t, files.path("known_hosts")) == pin {
		t.Error("a damaged key was not replaced:", err)
	}
}

func TestAHostNamesOneSandbox(t *testing.T) {
	state := api.State{
		Remotes: []api.Remote{{Name: "Tower"}, {Name: "lab"}},
		Sandboxes: []api.Sandbox{
			{Name: "shop", Location: "Tower"}, {Name: "Shop", Location: api.Local}, {Name: "v1.2", Location: "lab"},
			{Name: "twin", Location: "lab"}, {Name: "twin", Location: "Tower"},
		},
	}
	for host, want := range map[string]string{
		"shop.paddock": "Shop local", "SHOP.tower.paddock": "shop Tower", "v1.2.paddock": "v1.2 lab", "v1.2.lab.paddock": "v1.2 lab",
		"twin.paddock": "twin.lab.paddock", "none.paddock": `no sandbox named "none"`,
	} {
		name, location, err := Resolve(host, state)
		if name+" "+location != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: %s %s, %v", host, name, location, err)
		}
	}
}
