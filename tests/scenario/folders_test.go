package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
)

// hostShell runs a script as the person, on the computer, in a folder.
func (p person) hostShell(folder, script string) string {
	p.t.Helper()
	const git = `git() { command git -c user.name=Tester -c user.email=tester@example.com "$@"; }; `
	output, err := p.Output("sh", "-ec", git+`cd "$0"; `+script, folder)
	p.check(err)
	return strings.TrimSpace(output)
}

func TestFoldersComeAndGo(t *testing.T) {
	p := on(t, "rootless")
	first, gone := p.folder("shop"), p.folder("notes")
	p.hostShell(gone, "echo mine > note")
	name := p.create(first, gone, "--agent", "claude", "--approval", "allow-always")
	const kept = `cat ~/.claude/.credentials.json /usr/local/bin/tool /var/tmp/own; stat -c ' %u' /usr/local/bin/tool /var/tmp/own`
	p.sh(name, `mkdir -p ~/.claude; printf '{"made":"up"}' > ~/.claude/.credentials.json
		printf tool | sudo tee /usr/local/bin/tool; printf own > /var/tmp/own`)
	want := fmt.Sprintf("{\"made\":\"up\"}toolown 0\n %d", p.UID)
	p.paddock("stop", name)
	p.paddock("start", name)
	equal(t, "after a restart", p.sh(name, kept), want)

	terminal := p.inTerminal("run", "claude", first)
	terminal.shows("bypass permissions on")
	terminal.press("\x1b[200~run `echo said-$((6*7))`\x1b[201~")
	terminal.shows("said-$((6*7))")
	terminal.press("\r")
	terminal.shows("The tool said: said-42")

	added := []string{
		p.folder("My App"), p.folder("a,b"), p.folder("a:b"), p.folder(".dots"), p.folder("项目é"), p.folder("shop"), p.folder("real"),
	}
	symlink, readOnly := filepath.Join(p.folder("links"), "link"), p.folder("specs")
	p.check(os.Symlink(added[6], symlink))
	sharing := slices.Concat([]string{"share", name}, added[:6], []string{symlink, readOnly + ":ro", readOnly + "/inner"})
	p.hostShell(readOnly, "mkdir inner") // folders that overlap take a restart
	container := p.podman("ps", "--quiet", "--filter", "name="+p.container(name))
	p.fails(1, sharing, "programs that run in it end", "--yes")
	p.fails(1, []string{"share", name, p.Path("user"), "--yes"}, "whole home folder")
	p.fails(1, []string{"share", name, p.Path("storage"), "--yes"}, "controls Paddock or its engine")
	p.fails(1, []string{"unshare", name, readOnly, "--yes"}, "not one of this sandbox's folders")
	equal(t, "the container after refusals", p.podman("ps", "--quiet", "--filter", "name="+p.container(name)), container)

	asked := p.inTerminal(sharing...)
	asked.shows("Go on?")
	asked.press("y\r")
	p.check(<-asked.ended)
	equal(t, "after a change", p.sh(name, kept), want)
	p.paddock(append([]string{"exec", name, "--", "sh", "-ec", `for folder; do printf %s "$folder" > "$folder/made"; done`, "sh"},
		added...)...)
	for _, folder := range added {
		made, err := os.ReadFile(filepath.Join(folder, "made"))
		p.check(err)
		equal(t, "the file", string(made), folder)
		equal(t, "its owner", owner(t, filepath.Join(folder, "made")), p.UID)
	}
	p.fails(1, []string{"exec", name, "--", "touch", readOnly + "/no"}, "Read-only file system")

	// The terminal that was attached carries on, and a new one is shown the conversation by the new agent.
	eventually(t, "the agent to resume", func() bool { return p.sh(name, "pgrep -cf 'claude --resum[e]' || true") != "0" })
	terminal.press("\x1d")
	p.check(<-terminal.ended)
	p.inTerminal("run", "claude", first).shows("The tool said: said-42")

	// A stopped sandbox has nothing to warn of.
	p.paddock("stop", name)
	p.fails(1, []string{"set", name, "--workdir", p.folder("links")}, "not one of this sandbox's folders", "paddock share")
	equal(t, "the chosen working directory", data[api.Sandbox](p, "set", name, "--workdir", symlink).Workdir, added[6])
	p.fails(0, []string{"unshare", name, gone, symlink}, "Commands now start in "+first, "--workdir")
	p.paddock("set", name, "--workdir", added[0])
	equal(t, "state", p.sandbox(name).State, api.Stopped)
	p.paddock("start", name)
	equal(t, "after two changes", p.sh(name, kept), want)
	equal(t, "where commands start", p.sh(name, "pwd"), added[0])
	p.fails(1, []string{"set", name, "--workdir", first}, "working directory moves to "+first, "--yes")
	equal(t, "inside", p.sh(name, "test -e "+gone+" || test -e "+added[6]+" || echo gone"), "gone")
	equal(t, "on the computer", p.hostShell(gone, "cat note"), "mine")

	saved := []string{"images", "--all", "--quiet", "--filter", "label=paddock.container=" + p.container(name)}
	equal(t, "saved images", len(strings.Fields(p.podman(saved...))), 1)
	p.paddock("rm", name)
	equal(t, "saved images at the end", p.podman(saved...), "")
}

func TestLinkedWorktree(t *testing.T) {
	p := on(t, "rootless")
	main, forged := p.folder("main"), p.folder("forged")
	worktree := filepath.Join(filepath.Dir(main), "feature")
	p.hostShell(main, "git init -q; echo one > file; git add .; git commit -qm one; git worktree add -q ../feature")
	p.hostShell(forged, "cp "+worktree+"/.git .")

	equal(t, "folders of a forged worktree", len(p.sandbox(p.create(forged)).Folders), 1)
	name := p.create(worktree)
	equal(t, "second folder", p.sandbox(name).Folders[1], api.Folder{Path: main + "/.git", Mode: api.Live, GitOf: worktree})
	p.sh(name, "echo two > file; git -c user.name=Agent -c user.email=agent@example.com commit -qam two; ! test -e "+main+"/file")
	equal(t, "the commit", p.hostShell(main, "git log -1 --format=%s feature"), "two")

	p.fails(1, []string{"undo", name, "--yes"}, "incomplete", "branch feature moved")
	equal(t, "after an undo", p.hostShell(worktree, "cat file; git log -1 --format=%s"), "one\ntwo")
	p.sh(name, "rm -rf "+main+"/.git/*")
	p.paddock("undo", name, "--yes")
	equal(t, "after the repository was restored", p.hostShell(main, "git fsck; git log -1 --format=%s feature"), "two")
}
