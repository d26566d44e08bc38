package scenario

import (
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestUndoSaysWhatItLeavesAndBringsBackAReplacedRepository(t *testing.T) {
	p := on(t, "rootless")
	folder := p.project("shop")
	name := p.create(string(folder), "--isolation", "host", "--approval", "allow-always")
	before := folder.State(t)

	p.sh(name, "chmod u+w locked; ls -A | xargs rm -rf; git init -q; echo new > draft.md; git add .; "+agentGit+"commit -qm anew")
	contains(t, p.paddock("changes", name), "history lost; branch")
	contains(t, p.paddock("diff", name, ".git"), "(history lost; branch")
	p.paddock("undo", name, "--yes")
	folder.Expect(t, before)

	// A build is folded away, but for the file in it that can run code.
	p.sh(name, "mkdir out.local; touch out.local/app.js out.local/.envrc; git tag 'v1\u202e'")
	p.fails(0, []string{"changes", name}, "Not listed: 1 change that git ignores")
	listed := p.paddock("changes", name)
	contains(t, listed, "out.local/.envrc", `tag v1\u202e created`)
	equal(t, "the build is listed", strings.Contains(listed, "app.js"), false)
	contains(t, p.paddock("changes", name, "--ignored"), "out.local/app.js")
	p.fails(1, []string{"undo", name, "--yes"}, "They are undone too.", `incomplete. Not undone: .git (since then: tag v1\u202e created)`)
	p.fails(1, []string{"undo", name, "--yes"}, "incomplete")
	p.paddock("undo", name, "--yes", ".git")
	folder.Expect(t, before)

	for _, version := range []string{"second", "third"} {
		p.saves(folder, "draft.md", version)
		p.sh(name, "true")
	}
	contains(t, p.paddock("checkpoints", name), "your saves (the last of ")
	p.paddock("undo", name, "--yes", "--to", data[[]api.FileVersion](p, "checkpoints", name, "draft.md")[1].Checkpoint.ID, "draft.md")
	equal(t, "the version before the last", folder.Text("draft.md"), "second")
}
