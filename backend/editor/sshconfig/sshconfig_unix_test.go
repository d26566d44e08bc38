//go:build unix

package sshconfig

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/home"
)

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
