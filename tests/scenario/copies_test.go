package scenario

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

const agentGit = "git -c user.name=Agent -c user.email=agent@example.com "

// createCopying makes a sandbox that is removed when the test ends, whatever it holds.
func (p person) createCopying(folder foldertest.Folder, args ...string) string {
	p.t.Helper()
	name := p.create(append([]string{string(folder) + ":copy"}, args...)...)
	p.t.Cleanup(func() {
		if p.sandbox(name).Name != "" {
			p.paddock("rm", "--force", name)
		}
	})
	return name
}

func TestWorkInACopyArrivesOnlyByApply(t *testing.T) {
	p := on(t, "rootless")
	folder := p.project("a:b 项目")
	before := folder.State(t)
	name := p.createCopying(folder)
	copied := p.podman("inspect", p.container(name), "--format",
		`{{range .Mounts}}{{if eq .Destination "`+string(folder)+`"}}{{.Source}}{{end}}{{end}}`)
	equal(t, "inside", p.sh(name, "pwd; cat draft.md notes.local"), string(folder)+"\nuntracked\nignored")
	p.sh(name, "echo four >> src/cart.ts; "+agentGit+
		"commit -qam 'Add four'; echo agent | tee draft.md package.json new; rm run.sh; echo 'exit 1' > .git/hooks/post-merge")
	folder.Expect(t, before)

	p.saves(folder, "draft.md", "mine")
	const waiting = "modified draft.md, added new, modified package.json risky, deleted run.sh, modified src/cart.ts"
	equal(t, "changes", p.changed(name), waiting)
	contains(t, p.paddock("diff", name, "src"), "+four")
	p.fails(1, []string{"rm", name}, "not applied", "Add four", "run.sh (deleted)", "--force")
	p.fails(1, []string{"unshare", name, string(folder), "--yes"}, "not applied", "new (added)")
	p.fails(1, []string{"apply", name}, "paddock/"+name+"/", "both are kept", "--yes")
	p.fails(1, []string{"apply", name, "--yes", ".git/hooks/post-merge"}, "never writes to a .git")
	p.fails(1, []string{"apply", name, "--yes", "new", "typo"}, `"typo"`)

	// The agent writes again while the question stands.
	terminal := p.inTerminal("apply", name, "new", "run.sh", "--diff")
	terminal.shows("Apply? [Y/n]")
	p.sh(name, "echo unreviewed > new")
	terminal.press("\r")
	p.check(<-terminal.ended)
	equal(t, "in the original folder", folder.Text("new")+folder.Text("run.sh")+folder.Text("package.json"), "agent\n<none>{}\n")
	equal(t, "its owner", owner(t, folder.At("new")), p.UID)

	taken := data[[]api.Checkpoint](p, "checkpoints", name)[0]
	equal(t, "the newest checkpoint", taken.Kind, api.BeforeApply)
	p.saves(folder, "later", "mine")
	p.paddock("undo", name, "--yes", "--since", taken.ID)
	equal(t, "after the undo", folder.Text("new")+folder.Text("run.sh")+folder.Text("later"), "<none>echo hi\nmine")
	equal(t, "changes after the undo", p.changed(name), waiting)

	// A stopped sandbox gives up its commits too, and to a new service.
	p.sh(name, "sudo mkdir -p node_modules/built; sudo touch node_modules/built/by-root")
	p.paddock("stop", name)
	p.killService()
	applied := data[api.Applied](p, "apply", name, "--yes")
	equal(t, "both versions", folder.Text("draft.md")+folder.Text(applied.Files[0].SavedAs), "mineagent\n")
	equal(t, "the original repository",
		p.hostShell(string(folder), "git log -1 --format=%s; git log -1 --format=%s "+applied.Branches[0].Branch+"; git fsck"), "first\nAdd four")
	equal(t, "a hook or packages arrived", exists(folder.At(".git/hooks/post-merge")) || exists(folder.At("node_modules")), false)
	equal(t, "changes after the apply", p.changed(name), "")
	equal(t, "the copy is there", exists(copied), true)
	p.paddock("rm", name)
	equal(t, "the copy is left", exists(filepath.Dir(copied)), false)
}

func TestHidingInACopyOfAWorktreeIsAbsolute(t *testing.T) {
	p := on(t, "rootless")
	main := p.folder("main")
	folder := foldertest.Folder(filepath.Join(filepath.Dir(main), "feature"))
	p.hostShell(main, `git init -q; echo KEY-old > old.pem; echo KEY-env > .env; git add .; git commit -qm one
		git rm -q old.pem; git commit -qm two
		git worktree add -q ../feature; mkdir ../feature/live; echo mine > ../feature/live/file`)
	name := p.createCopying(folder, folder.At("live"), "--hide", ".env")
	const keys = "(git cat-file --batch-all-objects --batch; cat .env) 2>/dev/null | grep -a KEY- | xargs"
	equal(t, "keys inside", p.sh(name, keys+"; test ! -e "+main), "KEY-old")
	equal(t, "folders", len(p.sandbox(name).Folders), 2)
	p.paddock("set", name, "--hide", "*.pem", "--yes")
	equal(t, "keys after hiding one that only the history has", p.sh(name, keys), "")

	p.sh(name, "echo agent > file; git add -A . ':!live'; "+agentGit+"commit -qm agent")
	p.fails(1, []string{"set", name, "--hide", "*.key", "--yes"}, "not applied")
	equal(t, "changes", p.changed(name), "added file")
	contains(t, p.paddock("apply", name, "--yes", "--commits"), "paddock/"+name+"/feature")
	equal(t, "the commit", p.hostShell(main, "git diff --name-status feature paddock/"+name+"/feature"), "A\tfile")
	p.paddock("unshare", name, folder.At("live"), "--yes")
	equal(t, "changes with the inner folder no longer mounted", p.changed(name), "added file")
	contains(t, p.paddock("apply", name, "--yes"), "git merge paddock/"+name+"/feature")
	p.hostShell(string(folder), "git merge -q paddock/"+name+"/feature")
	equal(t, "in the original folder", folder.Text(".env")+folder.Text("live/file")+folder.Text("file"), "KEY-env\nmine\nagent\n")
}

func TestAFullDiskLeavesNoHalfOfACopy(t *testing.T) {
	if os.Geteuid() != 0 && os.Getenv("CI") == "" {
		t.Skip("mounting a small disk needs the tests to run as root")
	}
	p := on(t, "rootful") // alone, as it hides the other tests' copies
	disk := p.smallDisk(p.Home().Data+"/copies", "1m")
	folder := foldertest.Folder(p.folder("shop"))
	folder.Write(t, "large", strings.Repeat("x", 2<<20))
	p.fails(1, []string{"create", "full", string(folder) + ":copy"}, "is full", "Free some space")
	equal(t, "a sandbox is left", p.sandbox("full").Name, "")
	disk.Expect(t, foldertest.State{})
}
