package scenario

import (
	"fmt"
	"path/filepath"
	"testing"

	"paddock/backend/api"
)

func TestAMovedFolder(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	folder := p.folder("p")
	top, old := filepath.Dir(folder), folder+".old"
	p.hostShell(folder,
		"git init -q; echo one > tracked; git add .; git commit -qm one; echo mine > draft; echo API_TOKEN=made-up-4f9a8c7d6e5b3a21 > .env")
	name := p.create(folder, "--ephemeral")
	// The agent writes on until it is stopped.
	work := func() *running {
		agent := p.background(name, "rm draft; echo two > tracked; while :; do echo $((i += 1)) > count; sleep 0.01; done")
		eventually(t, "the agent's work", func() bool { return exists(filepath.Join(p.sandbox(name).Folders[0].Path, "count")) })
		return agent
	}

	agent := work()
	p.hostShell(top, "mv p p.old; printf '#!/bin/sh\n' > p.old/.git/hooks/pre-commit; git clone -q p.old p")
	advice := fmt.Sprintf("paddock share %s --move %s %s", name, folder, old)
	p.fails(125, []string{"exec", name, "--", "true"}, "has moved to "+old, advice)
	agent.status()
	p.awaitState(name, api.Stopped)
	contains(t, p.sandbox(name).StopNote, folder, advice)
	p.fails(1, []string{"undo", name, "--yes"}, advice)
	p.fails(1, []string{"share", name, "--move", folder, top + "/missing"}, "does not exist")
	p.fails(1, []string{"share", name, "--move", top + "/other", old}, "not one of this sandbox's folders")
	p.fails(1, []string{"share", name, "--move", folder, p.Home().Data}, "cannot be shared")
	p.paddock("share", name, "--move", folder, old)
	equal(t, "the hook's card", p.awaitApproval(name).Subject, old+"/.git/hooks/pre-commit")
	equal(t, "its work", p.changed(name), "added count, deleted draft, modified tracked")
	p.paddock("undo", name, "--yes")
	equal(t, "after the undo", p.hostShell(old, "ls; cat draft tracked; ls ../p"), "draft\ntracked\nmine\none\ntracked")

	// Going on with a new clone, to which nothing of the agent's was done.
	p.paddock("start", name)
	equal(t, "inside", p.sh(name, "pwd"), old)
	work()
	p.hostShell(top, "mv p.old broken; git clone -q broken p.old")
	p.awaitState(name, api.Stopped)
	p.paddock("start", name)
	equal(t, "in the clone", p.sh(name, "ls")+p.changed(name), "tracked")

	// A deleted folder comes back by undo, and the sandbox sees it.
	taken := data[api.Checkpoint](p, "checkpoint", name).ID
	p.hostShell(top, "rm -rf p.old")
	p.paddock("undo", name, "--yes", "--to", taken)
	equal(t, "in the restored folder", p.sh(name, "cat tracked"), "one")
}

func TestAParentIsRenamedWhileTheServiceIsDown(t *testing.T) {
	t.Parallel()
	p := newcomer(t)
	folder := p.folder("p")
	from := filepath.Dir(folder)
	p.hostShell(folder, "echo mine > draft")
	p.paddock("create", "shop", folder, "--isolation", "host")
	p.sh("shop", "rm draft")
	p.killService()
	p.hostShell(from, "mv \"$PWD\" \"$PWD-new\"")
	p.awaitState("shop", api.Stopped)
	equal(t, "where it went", fmt.Sprint(p.sandbox("shop").Moved), fmt.Sprint([]api.MovedFolder{{Path: folder, To: from + "-new/p"}}))
	p.fails(1, []string{"start", "shop"}, "--move")
	p.paddock("share", "shop", "--move", from, from+"-new")
	p.paddock("undo", "shop", "--yes")
	p.paddock("start", "shop")
	// With host isolation a folder can be made anew from inside.
	p.sh("shop", `rm -rf "$PWD"; mkdir "$PWD"`)
	p.paddock("undo", "shop", "--yes")
	equal(t, "inside", p.sh("shop", "pwd; cat draft"), from+"-new/p\nmine")
}

func TestACopyFollowsItsFolder(t *testing.T) {
	for where, computer := range map[string]func(*testing.T) person{
		"here":        func(t *testing.T) person { return on(t, "rootless") },
		"on a remote": func(t *testing.T) person { return paired(t).person },
	} {
		t.Run(where, func(t *testing.T) {
			t.Parallel()
			p := computer(t)
			folder := p.folder("p")
			renamed := folder + "2"
			p.hostShell(folder, "echo one > file")
			name := p.create(folder + ":copy")
			p.sh(name, "echo two > file; echo new > added")
			taken := data[api.Applied](p, "apply", name, "added", "--yes").Before
			p.hostShell(folder, "mv ../p ../p2")
			p.fails(1, []string{"apply", name, "--yes"}, "--move")
			p.paddock("share", name, "--move", folder, renamed, "--yes")
			equal(t, "inside", p.sh(name, "pwd; cat file"), renamed+"\ntwo")
			p.paddock("undo", name, "--yes", "--since", taken)
			equal(t, "pending", p.changed(name), "added added, modified file")
			p.paddock("apply", name, "--yes")
			equal(t, "in the original folder", p.hostShell(renamed, "cat file added; ls .."), "two\nnew\np2")
		})
	}
}
