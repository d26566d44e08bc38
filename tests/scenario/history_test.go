package scenario

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

// project makes a folder with a repository in it, and with all that git would not bring back.
func (p person) project(name string) foldertest.Folder {
	p.t.Helper()
	folder := foldertest.Folder(p.folder(name))
	_, err := p.Output("sh", "-ec", `cd "$0"; mkdir src empty locked
		printf 'one\ntwo\nthree\n' > src/cart.ts; echo '{}' > package.json; echo '*.local' > .gitignore; echo old > "$(printf 'caf\351')"
		git init -q; git add .; git -c user.name=n -c user.email=n@example.com commit -qm first
		printf '#!/bin/sh\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit
		echo ignored > notes.local; echo untracked > draft.md; echo 'echo hi' > run.sh; chmod 750 run.sh; ln -s src/cart.ts link
		echo inside > locked/file; chmod 555 locked`, string(folder))
	p.check(err)
	p.t.Cleanup(func() { folder.Remove(p.t, "locked") })
	return folder
}

// saves writes files on the computer, as the person's editor does.
func (p person) saves(folder foldertest.Folder, pairs ...string) {
	p.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		_, err := p.Output("sh", "-c", `printf %s "$1" > "$0"`, folder.At(pair[0]), pair[1])
		p.check(err)
	}
}

func (p person) changed(args ...string) string {
	p.t.Helper()
	var listed []string
	for _, change := range data[[]api.Change](p, append([]string{"changes"}, args...)...) {
		listed = append(listed, string(change.Change)+" "+change.Path+map[bool]string{true: " risky"}[change.Risky])
	}
	return strings.Join(listed, ", ")
}

func TestUndoBringsBackWhatClaudeCodeDeleted(t *testing.T) {
	p := on(t, "rootless")
	folder := p.project("My App")
	name := p.create(string(folder), "--agent", "claude", "--approval", "allow-always")
	before := folder.State(t)
	claude := func(prompt string) string {
		return p.paddock("run", "claude", string(folder), "--name", name, "--", "-p", prompt)
	}

	contains(t, claude("run `chmod u+w locked; ls -A | xargs rm -rf; echo wiped-$((6*7))`"), "wiped-42")
	folder.Expect(t, foldertest.State{"node_modules": before["node_modules"]}) // where the sandbox's own is mounted
	var kinds []string
	for _, checkpoint := range slices.Backward(data[[]api.Checkpoint](p, "checkpoints", name)) {
		kinds = append(kinds, string(checkpoint.Kind))
		if checkpoint.Kind == api.AtTurnStart {
			contains(t, checkpoint.Label, "run `chmod")
			equal(t, "pinned", checkpoint.Pinned, true)
		}
	}
	equal(t, "checkpoints", strings.Join(slices.Compact(kinds), " "), "start turn-start step turn-end")

	// Neither a question afterwards nor the person's own new file gets in the way.
	p.saves(folder, "mine.txt", "my own")
	before["mine.txt"] = folder.State(t)["mine.txt"]
	claude("what have you done?")
	contains(t, p.paddock("undo", name, "--yes"), "To take this back")
	folder.Expect(t, before)
	equal(t, "history", p.sh(name, "git fsck --strict && git log --format=%s"), "first")
	p.paddock("stop", name)
	folder.Expect(t, before) // the person's own hook was not taken for a new one
}

func TestATurnThatIsInterruptedCanBeUndone(t *testing.T) {
	p := on(t, "rootless")
	folder := p.project("shop")
	name := p.create(string(folder), "--agent", "claude", "--approval", "allow-always")
	before := folder.State(t)
	terminal := p.inTerminal("run", "claude", string(folder), "--name", name)
	terminal.shows("bypass permissions on")
	terminal.press("\x1b[200~run `echo spoilt > draft.md; rm -rf src; tail -f /dev/null`\x1b[201~")
	terminal.shows("tail -f /dev/null")
	terminal.press("\r")
	eventually(t, "the deletion", func() bool { return !exists(folder.At("src")) })
	terminal.press("\x1b")
	terminal.shows("Interrupted")
	eventually(t, "the tool's checkpoint", func() bool { return !p.sandbox(name).AgentStatus.Busy() })
	equal(t, "Activity reads Interrupted", data[[]api.Activity](p, "activity", name, "--search", "spoilt")[0].Interrupted, true)

	// What the person does next is their own, though the turn has no end.
	p.saves(folder, "run.sh", "mine")
	before["run.sh"] = folder.State(t)["run.sh"]
	p.killService()
	undo := p.start(nil, "paddock", "undo", name, "--yes")
	equal(t, "status", undo.status(), 0)
	contains(t, undo.stderr.String(), "draft.md", "src/cart.ts")
	folder.Expect(t, before)
}

func TestUndoWithNoAgentKeepsWhatThePersonDid(t *testing.T) {
	scenario := func(t *testing.T, p person, flags ...string) {
		folder := p.project("a,b")
		name := p.create(append([]string{string(folder), "--approval", "allow-always"}, flags...)...)
		first, atFirst := p.paddock("checkpoint", name), folder.State(t)

		p.sh(name, `sed -i.bak s/two/2/ src/cart.ts; rm src/*.bak caf*; echo '{"scripts":{}}' > package.json; echo agent > draft.md`)
		p.saves(folder, "between.txt", "mine")
		_, err := p.Feed(strings.NewReader(`{"path": "new/file.txt", "content": "from a tool"}`), "paddock", "tool", name, "write")
		p.check(err)
		p.saves(folder, "draft.md", "mine too")
		equal(t, "changes", p.changed(name),
			`added between.txt, deleted caf\xe9, modified draft.md, added new/file.txt, modified package.json risky, modified src/cart.ts`)
		contains(t, p.paddock("diff", name, "src"), "--- a/src/cart.ts\n+++ b/src/cart.ts\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three")

		worked := folder.State(t)
		p.fails(1, []string{"undo", name}, "conflict  draft.md", "--yes")
		p.fails(1, []string{"undo", name, "--yes", "src/crat.ts"}, "no \"src/crat.ts\"")
		p.fails(1, []string{"undo", name, "--yes", "--to", "nonsense"}, "paddock checkpoints")
		p.fails(2, []string{"undo", name, "--yes", "--to", ""}, "needs a checkpoint")
		p.fails(2, []string{"changes", name, "--since", ""}, "needs a checkpoint")
		p.fails(0, []string{"diff", name, "src/crat.ts"}, "Nothing has changed there")
		folder.Expect(t, worked)

		one := data[api.Undone](p, "undo", name, "--yes", `caf\xe9`)
		equal(t, "undone", len(one.Done), 1)
		equal(t, "the file", folder.Text("caf\xe9"), "old\n")
		p.fails(1, []string{"undo", name, "--yes"}, "incomplete. Not undone: draft.md")
		equal(t, "left", p.changed(name, "--since", first), "added between.txt, modified draft.md")
		equal(t, "the conflict", folder.Text("draft.md"), "mine too")

		p.paddock("undo", name, "--yes", "--to", one.Before)
		folder.Expect(t, worked)

		// The checkpoints belong to the folder.
		p.paddock("rm", name)
		name = p.create(append([]string{string(folder)}, flags...)...)
		equal(t, "changes in a new sandbox", p.changed(name), "")
		p.paddock("stop", name)
		p.paddock("undo", name, "--yes", "--to", first)
		folder.Expect(t, atFirst)
	}
	t.Run("container", func(t *testing.T) { scenario(t, on(t, "rootless")) })
	t.Run("host", func(t *testing.T) { scenario(t, on(t, "rootless"), "--isolation", "host") })
}

func TestThePersonDecidesEachConflictInATerminal(t *testing.T) {
	p := on(t, "rootless")
	folder := foldertest.Folder(p.folder("shop"))
	p.saves(folder, "a", "first", "b", "first")
	name := p.create(string(folder), "--isolation", "host")
	p.sh(name, "echo agent | tee a b c")
	p.saves(folder, "a", "mine", "b", "mine")

	terminal := p.inTerminal("undo", name)
	for _, answer := range [][2]string{{"Revert a, and lose", "\r"}, {"Revert b, and lose", "y\r"}} {
		terminal.shows(answer[0])
		terminal.press(answer[1])
	}
	terminal.shows("Undo? [Y/n]")
	p.saves(folder, "c", "saved while the question stood")
	terminal.press("\r")
	terminal.shows("Kept c: It has changed since it was listed.")
	equal(t, "it failed", <-terminal.ended != nil, true)
	equal(t, "files", fmt.Sprint(folder.Text("a"), ", ", folder.Text("b"), ", ", folder.Text("c")),
		"mine, first, saved while the question stood")
}

func TestAFullDiskLosesNoCheckpoint(t *testing.T) {
	if os.Geteuid() != 0 && os.Getenv("CI") == "" {
		t.Skip("mounting a small disk needs the tests to run as root")
	}
	p := newcomer(t)
	disk := p.smallDisk(p.Home().Data+"/checkpoints", "1m")
	folder := p.project("shop")
	before := folder.State(t)
	name := p.create(string(folder), "--isolation", "host")
	first := p.paddock("checkpoint", name)

	_ = os.WriteFile(disk.At("filler"), make([]byte, 2<<20), 0o600) // as much as fits
	p.sh(name, "head -c 300000 /dev/urandom > large; rm -rf src")
	worked := folder.State(t)
	p.fails(1, []string{"checkpoint", name}, "is full", "Free some space")
	p.fails(1, []string{"undo", name, "--yes", "--to", first}, "is full")
	folder.Expect(t, worked)
	contains(t, p.sandbox(name).History.Problem, "is full")

	disk.Remove(t, "filler")
	undone := data[api.Undone](p, "undo", name, "--yes")
	folder.Expect(t, before)
	equal(t, "problem", p.sandbox(name).History.Problem, "")
	p.killService()
	p.paddock("undo", name, "--yes", "--to", undone.Before)
	folder.Expect(t, worked)
}

// smallDisk mounts a file system of that size until the test ends.
func (p person) smallDisk(path, size string) foldertest.Folder {
	p.t.Helper()
	_, err := p.Output("mkdir", "-p", path)
	p.check(err)
	p.check(syscall.Mount("tmpfs", path, "tmpfs", 0, fmt.Sprintf("size=%s,mode=700,uid=%d", size, p.UID)))
	p.t.Cleanup(func() { p.check(syscall.Unmount(path, syscall.MNT_DETACH)) })
	return foldertest.Folder(path)
}
