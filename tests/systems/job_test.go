// Package systems runs the main job on systems other than the one that builds Paddock. Each has one test, and
// `make test-systems` runs them.
package systems

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/backend/api"
)

// system is a computer on which a person runs Paddock.
type system interface {
	// paddock prepares the command line, as that person.
	paddock(args ...string) *exec.Cmd
	// shell prepares a script for sh, which has git, and runs in the project's folder.
	shell(script string) *exec.Cmd
}

// job is the main job on one system.
type job struct {
	system
	t *testing.T
	// folder is the project's folder, as Paddock is told it. It begins empty.
	folder string
	// flags are added to those of create.
	flags []string
	// uncapped is for an engine that cannot hold caps. Paddock must then say so.
	uncapped bool
	// copied is for a folder that is shared as a copy, so that work comes home with apply.
	copied bool
}

const (
	sandbox   = "shop"
	madeUpKey = "sk-ant-api03-made-up-for-the-test-0123456789abcdefghij"
	commit    = "git -c user.name=Tester -c user.email=tester@example.com commit -q"
)

// run does the whole job. Each of more runs before the sandbox is removed.
func (j job) run(more ...func()) {
	j.check()
	j.create()
	j.caps()
	j.command()
	j.hiddenFiles()
	j.privateFolder()
	j.git()
	j.undo()
	for _, step := range more {
		step()
	}
	j.remove()
}

func (j job) check() {
	for _, check := range data[[]api.Check](j, "doctor") {
		j.t.Logf("%s: %s: %s %s", check.ID, check.Status, check.Detail, check.Fix)
		if check.ID == "limits" {
			equal(j.t, "the check of the caps passes", check.Status == api.OK, !j.uncapped)
		}
	}
}

func (j job) create() {
	j.outside(`echo '{}' >package.json && echo first >notes && printf '.env\nprivate.txt\nnode_modules\n' >.gitignore
		echo ANTHROPIC_API_KEY=` + madeUpKey + ` >.env && echo diary >private.txt
		mkdir node_modules && echo outside >node_modules/mine
		git init -q -b main && git add . && ` + commit + ` -m First`)
	j.do(slices.Concat([]string{
		"create", sandbox, j.folder, "--cpus", "0.9", "--memory", "512m", "--pids", "300", "--hide", "private.txt", "--no-toolchains",
	}, j.flags)...)
}

func (j job) caps() {
	limits, held := j.sandbox().Limits, api.Enforced
	if j.uncapped {
		held = api.NotHeld
	}
	for name, limit := range map[string]api.Limit{"CPU": limits.CPUs, "memory": limits.Memory, "process": limits.Pids} {
		equal(j.t, "the "+name+" cap ("+limit.Reason+")", limit.Held, held)
	}
	if !j.uncapped {
		equal(j.t, "the caps inside", j.inside(`cd /sys/fs/cgroup
			if [ -e cpu.max ]; then echo $(cat cpu.max memory.max pids.max)
			else echo $(cat cpu/cpu.cfs_quota_us cpu/cpu.cfs_period_us memory/memory.limit_in_bytes pids/pids.max); fi`),
			"90000 100000 536870912 300")
	}
}

func (j job) command() {
	equal(j.t, "a file of the user's", j.inside("cat notes && echo made inside >made"), "first")
	j.bringHome()
	equal(j.t, "the command's file, which the user can change", j.outside("echo and outside >>made && cat made"), "made inside\nand outside")
	if j.copied {
		j.do("send", sandbox)
	}
	equal(j.t, "the user's edit", j.inside("tail -n 1 made"), "and outside")
}

func (j job) hiddenFiles() {
	if seen := j.inside("cat .env private.txt 2>&1; true"); strings.Contains(seen, madeUpKey) || strings.Contains(seen, "diary") {
		j.t.Errorf("hidden files are read inside: %q", seen)
	}
	equal(j.t, "the hidden files outside", j.outside("cat .env private.txt"), "ANTHROPIC_API_KEY="+madeUpKey+"\ndiary")
}

func (j job) privateFolder() {
	equal(j.t, "node_modules inside", j.inside("mkdir -p node_modules && echo inside >node_modules/its && ls node_modules"), "its")
	equal(j.t, "node_modules outside", j.outside("ls node_modules"), "mine")
}

func (j job) git() {
	equal(j.t, "git's status inside", j.inside("git status --porcelain && git add made && "+commit+" -m Second"), "?? made")
	j.bringHome()
	equal(j.t, "the commits outside", j.outside("git log --all --format=%s --grep Second"), "Second")
}

func (j job) undo() {
	before := j.do("checkpoint", sandbox)
	j.inside("rm notes && echo junk >junk")
	j.do("undo", sandbox, "--to", before, "--yes")
	const look = "cat notes; [ ! -e junk ] || echo junk"
	equal(j.t, "inside, after undo", j.inside(look), "first")
	equal(j.t, "outside, after undo", j.outside(look), "first")
}

func (j job) remove() {
	j.do("rm", "--force", sandbox)
	equal(j.t, "sandboxes after removal", len(data[[]api.Sandbox](j, "ls")), 0)
	equal(j.t, "the folder after removal", j.outside("cat notes private.txt node_modules/mine"), "first\ndiary\noutside")
}

func (j job) bringHome() {
	if j.copied {
		j.do("apply", sandbox, "--yes")
	}
}

// do runs paddock, and returns what it prints.
func (j job) do(args ...string) string {
	j.t.Helper()
	began := time.Now()
	printed := output(j.t, j.paddock(args...))
	j.t.Logf("%5.1f s  paddock %.70q", time.Since(began).Seconds(), strings.Join(args, " "))
	return printed
}

func (j job) inside(script string) string {
	j.t.Helper()
	return j.do("exec", sandbox, "--", "sh", "-c", script)
}

func (j job) outside(script string) string {
	j.t.Helper()
	return output(j.t, j.shell("set -e; "+script))
}

func (j job) sandbox() api.Sandbox {
	j.t.Helper()
	all := data[[]api.Sandbox](j, "ls")
	found := slices.IndexFunc(all, func(s api.Sandbox) bool { return s.Name == sandbox })
	if found < 0 {
		j.t.Fatal("the sandbox is not listed:", all)
	}
	return all[found]
}

func data[T any](j job, args ...string) (value T) {
	j.t.Helper()
	must(j.t, json.Unmarshal([]byte(j.do(append(args, "--json")...)), &value))
	return value
}

// output runs a program that must succeed, and returns what it prints, trimmed.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	printed, err := cmd.Output()
	if err != nil {
		t.Fatalf("%.1000s: %v\n%s%s", strings.Join(cmd.Args, " "), err, printed, stderr.Bytes()[max(0, stderr.Len()-4000):])
	}
	return strings.TrimSpace(string(printed))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

var patience = 15 * time.Minute

// eventually waits for what sends no event. It asks seldom, since asking costs an emulated computer much.
func eventually(t *testing.T, what string, arrived func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !arrived(); time.Sleep(2 * time.Second) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}
