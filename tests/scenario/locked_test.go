package scenario

import (
	"os"
	"testing"

	"paddock/backend/api"
)

func TestUndoBringsBackWhatWasMadeUnreadable(t *testing.T) {
	p := newcomer(t)
	folder := p.project("shop")
	p.check(os.Mkdir(folder.At("dist"), 0o700)) // ignored, so no checkpoint has its mode
	p.check(p.Give(folder.At("dist")))
	p.saves(folder, ".gitignore", "dist")
	name := p.create(string(folder), "--isolation", "host")
	before := folder.State(t)
	top, err := os.Stat(string(folder))
	p.check(err)
	for _, commands := range [][]string{
		{"echo agent > src/cart.ts; echo new > src/new; find . -depth ! -type l -exec chmod 000 {} +; true"},
		{"echo agent > src/cart.ts", "echo new > src/new; echo agent > draft.md; chmod 000 src draft.md .git"},
		{"chmod 644 src"},
		{"chmod 000 src", "chmod 755 src; rm src/cart.ts"},
		{"chmod 000 ."},
	} {
		start := p.paddock("checkpoint", name)
		for _, scope := range [][]string{nil, {"--to", start}} {
			for _, command := range commands {
				p.sh(name, command)
			}
			undone := data[api.Undone](p, append([]string{"undo", name, "--yes"}, scope...)...)
			if len(undone.Done) == 0 || len(undone.Kept) > 0 {
				t.Errorf("%q %v: %+v", commands, scope, undone)
			}
			folder.Expect(t, before)
			now, err := os.Stat(string(folder))
			p.check(err)
			equal(t, "the folder's own mode", now.Mode(), top.Mode())
		}
	}

	// Listing changes nothing, and what the person has locked is not the turn's.
	p.sh(name, "chmod 000 draft.md")
	p.check(os.Chmod(folder.At("run.sh"), 0))
	modes := func() string {
		listed, err := p.Output("stat", "-c", "%a", folder.At("draft.md"), folder.At("run.sh"))
		p.check(err)
		return listed
	}
	contains(t, p.paddock("undo", name, "--dry-run"), "revert  draft.md")
	equal(t, "modes", modes(), "0\n0\n")
	p.paddock("undo", name, "--yes")
	equal(t, "modes", modes(), "644\n0\n")
}
