package scenario

import (
	"fmt"
	"slices"
	"testing"

	"paddock/backend/api"
)

func (p person) storedOf(kind api.StoredKind, folder string) []api.Stored {
	return slices.DeleteFunc(data[[]api.Stored](p, "storage"), func(it api.Stored) bool { return it.Kind != kind || it.Name != folder })
}

func TestLaterTasksStartFromTheFirstSetUp(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	folder := p.project("shop")
	p.hostShell(string(folder), "echo API_KEY=sk-ant-made-up-0123456789abcdefghij > .env; echo .env >> .git/info/exclude")
	const setup = `cat /proc/sys/kernel/random/uuid > run.local; cp src/cart.ts built.local; git config core.hooksPath hooks
		mkdir -p ~/.npm/_cacache; cp run.local ~/.npm/_cacache/$(cat run.local); sudo cp run.local /usr/local/tool; sudo rm /etc/issue`
	const look = `cat run.local built.local /usr/local/tool; ls ~/.npm/_cacache; stat -c %U run.local ~/.npm /usr/local/tool
		git config core.hooksPath; git status --short; test ! -e /etc/issue; test ! -e /.paddock/set-up.tar`

	var names []string
	var starts []*running
	for range 2 {
		name := fmt.Sprint("twin", serial.Add(1))
		t.Cleanup(func() { p.paddock("rm", "--force", name) })
		names, starts = append(names, name), append(starts, p.start(nil, "paddock", "task", name, string(folder), "--setup", setup))
	}
	equal(t, "their statuses", starts[0].status()+starts[1].status(), 0)
	if p.awaitSetup(names[0], api.SetupDone).Reused != nil {
		slices.Reverse(names)
	}
	p.awaitSetup(names[0], api.SetupDone)
	p.awaitSetup(names[1], api.SetupDone)
	contains(t, p.paddock("project-setup", "log", names[0]), "The result is kept")
	contains(t, p.paddock("project-setup", "log", names[1]), "not run here", names[0])
	made := p.sh(names[0], look)
	equal(t, "what its twin has", p.sh(names[1], look), made)

	for _, name := range names {
		p.sh(name, "echo spoilt | sudo tee -a run.local /usr/local/tool ~/.npm/_cacache/spoilt")
	}
	later := p.startTask(folder, "--setup", setup)
	equal(t, "whose result a later one has", p.awaitSetup(later, api.SetupDone).Reused.Task, names[0])
	equal(t, "what it has", p.sh(later, look), made)

	p.hostShell(string(folder), "echo four >> src/cart.ts; git commit -qam four")
	rebuilt := p.startTask(folder, "--setup", setup)
	equal(t, "a result on other sources", p.awaitSetup(rebuilt, api.SetupDone).Reused, nil)
	equal(t, "its build and downloads", p.sh(rebuilt, "tail -1 built.local; ls ~/.npm/_cacache | wc -l"), "four\n2")

	used := p.startTask(folder, "--setup", "until [ -e go ]; do sleep 0.1; done")
	p.sh(used, "touch go")
	contains(t, p.awaitSetup(used, api.SetupDone).Note, "not kept", "was used")

	stored := p.storedOf(api.StoredSetup, string(folder))
	equal(t, "the results in storage", len(stored), 2)
	p.paddock("storage", "rm", stored[0].ID, "--yes")
	cleaned, err := p.client().Clean(t.Context(), api.Clean{DryRun: true})
	p.check(err)
	planned := cleaned.Removed
	equal(t, "the removed one is listed", slices.Contains(planned, stored[0]), false)
	equal(t, "a cleaning takes the other", slices.Contains(planned, stored[1]), true)
}
