package scenario

import (
	"os"
	"strings"
	"testing"

	"paddock/backend/api"
)

func TestASaveWhileClaudeCodesCardWaitsComesBack(t *testing.T) {
	t.Parallel()
	p := on(t, "rootful")
	folder := p.project("shop")
	name := p.create(string(folder), "--agent", "claude", "--approval", "approval-always")
	run := p.start(nil, "paddock", "run", "claude", string(folder), "--name", name, "--", "-p",
		"run `git checkout -q . && git clean -fdq -e locked`")
	asked := p.awaitApproval(name)
	contains(t, asked.Subject, "git clean")
	p.saves(folder, "src/cart.ts", "mine\n", "idea.md", "mine\n")
	saved := folder.State(t)
	p.paddock("approve", asked.ID)
	equal(t, "status", run.status(), 0)
	equal(t, "the command ran", exists(folder.At("idea.md")), false)

	authors := map[string]api.Author{}
	for _, change := range data[[]api.Change](p, "changes", name) {
		authors[change.Path] = change.By
	}
	equal(t, "who changed the saves", authors["src/cart.ts"]+" "+authors["idea.md"]+" "+authors["draft.md"], "both both ")
	p.paddock("undo", name, "--yes")
	for _, path := range []string{"src/cart.ts", "idea.md", "draft.md"} {
		equal(t, path, folder.State(t)[path], saved[path])
	}
}

func TestNothingRunsWhileItCouldNotBeUndone(t *testing.T) {
	if os.Geteuid() != 0 && os.Getenv("CI") == "" {
		t.Skip("mounting a small disk needs the tests to run as root")
	}
	t.Parallel()
	p := newcomer(t)
	p.check(p.ImportFixture("localhost/fixture"))
	disk := p.smallDisk(p.Home().Data+"/checkpoints", "1m")
	folder := p.project("shop")
	answer := func(name, verb, about string) {
		asked := p.awaitApproval(name)
		contains(t, asked.Reason, about)
		p.paddock(verb, asked.ID)
	}

	// A file of another user's, as a database's container leaves it, could be deleted and not brought back.
	p.check(os.WriteFile(folder.At("postgres.pid"), []byte("root's"), 0o600))
	name := p.create(string(folder), "--image", "localhost/fixture")
	p.fails(125, []string{"exec", name, "--", "rm", "-f", "postgres.pid"}, "may not read", "postgres.pid", "--unprotected")
	equal(t, "it is there", exists(folder.At("postgres.pid")), true)
	answer(name, "approve", "postgres.pid")

	// What runs already stands still, through a restart of the service too.
	p.sh(name, `nohup sh -c 'until [ -e go ]; do sleep 0.1; done; rm precious' > /dev/null 2>&1 &`)
	fill := func(file string) {
		_ = os.WriteFile(disk.At("filler"), make([]byte, 2<<20), 0o600) // as much as fits
		_, err := p.Output("sh", "-c", `head -c 300000 /dev/urandom > "$0"`, folder.At(file))
		p.check(err)
		p.awaitState(name, api.Paused)
	}
	fill("precious")
	precious := folder.Text("precious")
	p.saves(folder, "go", "")
	p.killService()
	p.fails(125, []string{"exec", name, "--", "true"}, "is paused", "--unprotected")
	equal(t, "why", p.sandbox(name).PausedBy, "unprotected")
	contains(t, p.sandbox(name).History.Unprotected, "is full")
	equal(t, "the save is there", folder.Text("precious") == precious, true)

	disk.Remove(t, "filler")
	eventually(t, "the command to go on", func() bool { return !exists(folder.At("precious")) })
	p.sh(name, "true")
	held := false
	for _, taken := range data[[]api.Checkpoint](p, "checkpoints", name) {
		held = held || strings.Contains(p.changed(name, "--since", taken.ID), "deleted precious")
	}
	equal(t, "a checkpoint holds the save", held, true)

	fill("second")
	answer(name, "approve", "is full")
	p.sh(name, "true")
	p.paddock("stop", name)
	p.paddock("start", name)
	p.fails(125, []string{"exec", name, "--", "true"}, "is full")
	p.paddock("set", name, "--unprotected")
	p.sh(name, "true")
	p.paddock("set", name, "--unprotected=false")
	answer(name, "deny", "is full")
	p.awaitState(name, api.Stopped)
}
