package scenario

import (
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

// hiddenWork leaves work where a list of files does not show it. The worktrees lie in the sandbox's home and in its system files.
const hiddenWork = `git config --global user.name Agent; git config --global user.email agent@example.com
	for n in 1 2; do echo stash$n > src/cart.ts; git stash -q; done; git tag -am released v1.0; git notes add -m noted
	for at in ~/homely /tmp/loose; do git worktree add -q --detach $at; echo edited > $at/only-here; done
	git init -qb main --ref-format=reftable lib; git -C lib commit -q --allow-empty -m nested`

func (p person) expectHiddenWork(folder foldertest.Folder, name string) {
	p.t.Helper()
	inOriginal := p.hostShell(string(folder), "b=paddock/"+name+`; git fsck --no-dangling; git show $b/stash:src/cart.ts $b/stash-1:src/cart.ts
		git tag -l --format='%(subject)'; git notes --ref $b/commits show; git show $b/homely-uncommitted:only-here $b/loose-uncommitted:only-here
		git -C lib log --format=%s`)
	equal(p.t, "in the original folder", strings.Join(strings.Fields(inOriginal), " "), "stash2 stash1 released noted edited edited nested")
}

func TestARemovalWaitsForAllWorkAndApplyBringsIt(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	folder := p.project("shop")
	p.hostShell(string(folder), "echo dist >> .git/info/exclude")
	name := p.createCopying(folder)
	p.sh(name, hiddenWork+"; mkdir dist; echo report | tee dist/report.pdf dist/junk")
	refused := []string{"stash@{1}", "the tag v1.0", "uncommitted edits in the worktree homely", "dist/report.pdf", "paddock apply " + name}
	p.fails(1, []string{"rm", name}, refused...)
	equal(t, "after a refusal at the first look", p.sandbox(name).State, api.Running)
	p.paddock("stop", name)
	p.fails(1, []string{"rm", name}, refused...)
	p.paddock("apply", name, "--yes", "dist/report.pdf")
	contains(t, p.paddock("apply", name, "--yes", "--drop-ignored"), "Gave up 1 change")
	p.expectHiddenWork(folder, name)
	equal(t, "what git ignores", folder.Text("dist/report.pdf")+folder.Text("dist/junk"), "report\n<none>")
	equal(t, "images that the looks have left", strings.Contains(p.podman("images"), "throwaway"), false)

	// The first look runs git inside, after it has seen the files. Only the look after the stop can find this one.
	p.paddock("start", name)
	p.sh(name, `printf '#!/bin/sh\necho late 2>/dev/null > %s/late\nexec /usr/bin/git "$@"\n' "$PWD" | sudo tee /usr/local/bin/git
		sudo chmod +x /usr/local/bin/git`)
	p.fails(1, []string{"rm", name}, "late (added)", "is now stopped")
	equal(t, "after a refusal at the second look", p.sandbox(name).State, api.Stopped)
	p.paddock("apply", name, "--yes")
	p.paddock("rm", name)
	equal(t, "the last file", folder.Text("late"), "late\n")
}

func TestARemoteSandboxStaysForItsPortAndForItsWork(t *testing.T) {
	t.Parallel()
	p := paired(t)
	folder := p.project("shop")
	name := p.createCopying(folder, "--ephemeral")
	p.sh(name, hiddenWork+"; setsid python3 -m http.server 18746 >/dev/null 2>&1 &")
	var ports []api.Port
	eventually(t, "the port", func() bool { ports = p.sandbox(name).Ports; return len(ports) > 0 && ports[0].HostPort != 0 })
	conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", ports[0].HostPort))
	p.check(err)
	defer conn.Close()
	p.fails(1, []string{"rm", name}, "stash@{1}", "uncommitted edits in the worktree loose")
	p.paddock("apply", name, "--yes")
	p.expectHiddenWork(folder, name)

	p.paddock("set", name, "--idle", "1s")
	// One that nobody uses shows that the time has run out.
	p.owner.awaitGone(p.owner.create("--isolation", "host", "--idle", "3s", "--ephemeral"))
	equal(t, "while its port is in use", p.sandbox(name).State, api.Running)
	conn.Close()
	p.owner.awaitGone(name)
}

func TestRoomCanBeMadeOnAFullDisk(t *testing.T) {
	if os.Geteuid() != 0 && os.Getenv("CI") == "" {
		t.Skip("mounting a small disk needs the tests to run as root")
	}
	t.Parallel()
	p := newcomer(t)
	p.paddock("quit")
	disk := p.smallDisk(p.Home().Data, "128m")
	t.Cleanup(func() { p.paddock("quit") })
	fill := func() { p.hostShell(string(disk), "cat /dev/zero >> filler 2>/dev/null || true") }
	folder := foldertest.Folder(p.folder("shop"))
	p.paddock("create", "one", string(folder), "--isolation", "host")
	p.paddock("create", "two", "--isolation", "host")
	// Deleting the last of these leaves four packs half used, and more to move than the reserve has room for.
	var large api.Checkpoint
	for n := range 4 {
		p.hostShell(string(folder), fmt.Sprintf("head -c 3M /dev/urandom > kept%d; head -c 2M /dev/urandom > gone%[1]d", n))
		earlier := large
		if large = data[api.Checkpoint](p, "checkpoint", "one"); n > 0 {
			p.paddock("checkpoints", "one", "--delete", earlier.ID)
		}
	}
	p.hostShell(string(folder), "rm gone*")
	p.paddock("checkpoint", "one")

	fill()
	p.fails(1, []string{"create", "three", "--isolation", "host"}, "is full", "Free some space")
	p.paddock("checkpoints", "one", "--delete", large.ID)
	fill()
	p.paddock("rm", "--force", "one")
	p.killService()
	fill()
	p.paddock("rm", "--force", "two")
	fill()
	p.paddock("clean", "--checkpoints", "--yes")
	equal(t, "what is left", len(data[[]api.Sandbox](p, "ls"))+len(data[[]api.Stored](p, "storage")), 0)
}
