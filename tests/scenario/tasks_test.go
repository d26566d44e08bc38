package scenario

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

// startTask makes one with no agent, which is removed when the test ends, whatever it holds.
func (p person) startTask(folder foldertest.Folder, args ...string) string {
	p.t.Helper()
	name := fmt.Sprint("task", serial.Add(1))
	p.paddock(append([]string{"task", name, folder.At("src"), "--agent", "shell"}, args...)...)
	p.t.Cleanup(func() { _, _ = p.Output("paddock", "rm", "--force", name) }) // it is gone unless the test has failed
	return name
}

func TestTasksLandOneAfterTheOther(t *testing.T) {
	t.Parallel()
	landTwoTasks(t, on(t, "rootless"))
}

func TestTasksLandFromARemote(t *testing.T) {
	t.Parallel()
	landTwoTasks(t, paired(t).person)
}

func landTwoTasks(t *testing.T, p person) {
	folder := p.project("shop")
	home := func(script string) string { return p.hostShell(string(folder), script) }
	awaitTask := func(name, what string, arrived func(api.Task) bool) {
		eventually(t, what, func() bool { return arrived(*p.sandbox(name).Task) })
	}
	home("git branch -M main; echo edit >> .gitignore; echo API_KEY=sk-ant-made-up-0123456789abcdefghij > .env")
	p.fails(1, []string{"task", "lost", string(folder), "--from", "nowhere"}, `"nowhere"`, "git branch")
	one, two := p.startTask(folder, "-p", "Add four"), p.startTask(folder)
	p.fails(1, []string{"task", one, string(folder)}, one, "already")
	equal(t, "inside", p.sh(one, "git branch --show-current; git status --short; cat .gitignore notes.local; "+
		"cut -c1-8 .env; grep -c made-up .env; test ! -e draft.md"), "paddock/"+one+"\n*.local\nignored\nAPI_KEY=\n0")

	p.sh(one, "echo four >> src/cart.ts; mv package.json moved.json; echo built > built.local")
	awaitTask(one, "its figures", func(task api.Task) bool { return task.Unlanded && task.Files == 2 && task.Lines.Added == 1 })
	contains(t, p.paddock("diff", one, "--turn", "-1"), "+four")
	p.fails(1, []string{"changes", one, "--turn", "9"}, "no turn 9")
	p.fails(1, []string{"rm", one}, "has not landed", " land "+one)
	p.fails(1, []string{"land", one}, "package.json -> moved.json", "--yes")
	p.paddock("stop", one)
	contains(t, p.paddock("land", one, "--yes"), "Landed paddock/"+one+" on main", "--undo")
	equal(t, "the folder", home("git log -1 --format=%s; tail -1 src/cart.ts; git diff HEAD --name-only"), "Add four\nfour\n.gitignore")

	p.sh(two, "echo five >> src/cart.ts")
	awaitTask(two, "it to be behind", func(task api.Task) bool { return task.Behind == 1 })
	p.fails(1, []string{"land", two, "--yes"}, "conflicts with main in src/cart.ts", "update "+two+" --resolve")
	p.fails(1, []string{"update", two}, "conflicts in src/cart.ts")
	equal(t, "its conflicts", fmt.Sprint(p.sandbox(two).Task.Conflicts), "[src/cart.ts]")
	p.sh(two, "sed -i '/^[<=>]/d' src/cart.ts; git add src")
	p.paddock("land", two, "--yes", "--squash", "-m", "Add five")
	equal(t, "both", home("git log --format=%s | xargs; tail -2 src/cart.ts"), "Add five Add four first\nfive\nfour")
	contains(t, p.paddock("send", one), "1 new commit of main")
	contains(t, p.paddock("tasks"), "landed on main")

	p.fails(1, []string{"rm", one}, "built.local", "git ignores it")
	p.paddock("apply", one, "--yes")
	equal(t, "the file that git ignores", home("cat built.local"), "built")
	p.paddock("rm", one, two)
	equal(t, "the refs that are left", home("git for-each-ref --format='%(refname)'"), "refs/heads/main")
}

func TestATasksAgentWorksInTurnsAndIsAskedToResolve(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	folder := p.project("shop")
	const prompt = "Overdue coupons, motto-task: run `echo four >> src/cart.ts`"
	name := data[api.Sandbox](p, "task", "", string(folder), "-p", prompt, "--approval", "allow-always").Name
	t.Cleanup(func() { p.paddock("rm", "--force", name) })
	equal(t, "its name", name, "overdue-coupons-motto")
	p.waits(name, 0)
	p.tell(name, "run `mv package.json moved.json`")
	p.waits(name, 0)
	equal(t, "the first turn", p.changed(name, "--turn", "1"), "modified src/cart.ts")
	review := "/v1/local/sandboxes/" + name + "/review"
	contains(t, p.callAt(http.MethodGet, review+"?turn=2", nil), `"from":"package.json"`)
	contains(t, p.callAt(http.MethodGet, review+"/file?path=src/cart.ts", nil), `"text":"one\ntwo\nthree\n"`, `three\nfour\n"`)

	p.hostShell(string(folder), "echo five >> src/cart.ts; "+agentGit+"commit -qam five")
	contains(t, p.paddock("update", name, "--resolve"), "src/cart.ts")
	p.waits(name, 0)
	contains(t, p.paddock("logs", name), "has stopped at conflicts", `"src/cart.ts"`)
}

func TestCodexDoesATask(t *testing.T) {
	t.Parallel()
	p, codex := on(t, "rootless"), terminalAgents[1]
	folder := p.project("shop")
	installed, err := p.InstalledAgent(codex.id)
	p.check(err)
	name := fmt.Sprint("task", serial.Add(1))
	p.callAt(http.MethodPost, "/v1/local/sandboxes", api.CreateSandbox{
		Name: name, Task: &api.NewTask{}, Agent: codex.id, ShareDeps: true,
		Env:     map[string]string{"PATH": installed + "/bin:/usr/local/bin:/usr/bin:/bin"},
		Image:   strings.Fields(p.podman("images", "--filter", "reference=*/claude", "--format", "{{.Repository}}"))[0],
		Folders: []api.Folder{{Path: string(folder), Mode: api.Copy}, {Path: installed, Mode: api.ReadOnly}},
	})
	t.Cleanup(func() { p.paddock("rm", "--force", name) })
	p.giveKey(codex, name)
	p.tell(name, "run `echo codex >> src/cart.ts`")
	p.waits(name, 0)
	p.paddock("land", name, "--yes")
	contains(t, p.hostShell(string(folder), "git show HEAD:src/cart.ts"), "codex")
}
