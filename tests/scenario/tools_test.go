package scenario

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"paddock/backend/api"
	"paddock/tests/rig"
	"paddock/tests/toolcontract"
)

// withoutPodman is a newcomer whose Paddock finds no engine.
func withoutPodman(t *testing.T) person {
	p := newcomer(t)
	p.check(os.Mkdir(p.Path("path"), 0o755))
	programs, err := filepath.Glob("/usr/bin/*")
	p.check(err)
	for _, program := range programs {
		if name := filepath.Base(program); name != "podman" && name != "dockerd" {
			p.check(os.Symlink(program, p.Path("path/"+name)))
		}
	}
	p.Env = append(slices.Clone(p.Env), "PATH="+p.Path("path"))
	return p
}

func (p person) tool(name, tool, args string) *running {
	return p.start(strings.NewReader(args), "paddock", "tool", name, tool)
}

func result[T any](t *testing.T, r *running) (value T) {
	t.Helper()
	if status := r.status(); status != 0 || json.Unmarshal([]byte(r.stdout.String()), &value) != nil {
		t.Fatalf("status %d: %s%s", status, r.stdout.String(), r.stderr.String())
	}
	return value
}

func TestToolContract(t *testing.T) {
	contract := func(t *testing.T, p person, flags ...string) {
		live, readOnly := p.folder("live"), p.folder("fixed")
		name, c := p.create(append(flags, live, readOnly+":ro", "--approval", "allow-always")...), p.client()
		call := func(ctx context.Context, tool string, args, result any) error {
			_ = p.Give(live) // the suite may write as root; files come and go meanwhile
			return c.Tool(ctx, name, tool, args, result)
		}
		toolcontract.Run(t, toolcontract.Target{Dir: live, ReadOnlyDir: readOnly, Call: call})
	}
	// TestToolContractOnARemote has a rootless container.
	t.Run("container", func(t *testing.T) { contract(t, on(t, "rootful")) })
	t.Run("host", func(t *testing.T) { contract(t, withoutPodman(t), "--isolation", "host") })
}

func TestApprovalsAndRules(t *testing.T) {
	p := on(t, "rootless")
	folder := p.folder("shop")
	name := p.create(folder, "--approval", "allowlist", "--allow", "echo *", "--allow", "git *", "--deny", "git restore *")
	run := func(command string) *running {
		args, _ := json.Marshal(api.ExecArgs{Command: command})
		return p.tool(name, "exec", string(args))
	}
	equal(t, "an allowed command", result[api.ExecResult](t, run("echo hi 2>/dev/null")).Stdout, "hi\n")
	denied := result[api.ExecResult](t, run("git -C . restore f"))
	equal(t, "a denied command", denied.ExitCode, -1)
	contains(t, denied.Stderr, "git restore *")

	riding := run("echo hi && touch x\x1b[2K")
	asked := p.awaitApproval(name)
	contains(t, p.paddock("approvals"), asked.ID, `touch x\x1b[2K`, folder)
	p.check(riding.Process.Signal(syscall.SIGKILL))
	p.await("the request to be withdrawn", func(s api.State) bool { return len(s.Approvals) == 0 })
	p.fails(1, []string{"approve", asked.ID}, "withdrawn")

	for _, command := range []string{"echo hi && touch x", "echo kept > keep.txt"} {
		first := run(command)
		contains(t, p.paddock("approve", p.awaitApproval(name).ID, "--always"), "Added the rule")
		equal(t, command, result[api.ExecResult](t, first).ExitCode, 0)
	}
	p.killService()
	equal(t, "always, after a restart", result[api.ExecResult](t, run("echo hi && touch x")).ExitCode, 0)
	equal(t, "always, after a restart", result[api.ExecResult](t, run("echo kept > keep.txt")).ExitCode, 0)

	sneaky := p.tool(name, "exec", `{"command": "git status", "env": {"PATH": "."}}`)
	asked = p.awaitApproval(name)
	equal(t, "the card's environment", asked.Env["PATH"], ".")
	p.paddock("stop", name) // no answer is no yes
	equal(t, "status", sneaky.status(), 1)
	p.paddock("start", name)

	p.paddock("set", name, "--approval", "allow-always")
	equal(t, "deny wins in every mode", result[api.ExecResult](t, run("/usr/bin/git restore f")).ExitCode, -1)
	contains(t, p.paddock("activity", name), "rule “echo *”", "you (cli)", "withdrawn", "rule “git restore *”")
	equal(t, "entries found", len(data[[]api.Activity](p, "activity", name, "--search", "keep.txt")), 2)

	p.paddock("rm", name)
	p.paddock("create", name)
	equal(t, "a namesake's activity", p.paddock("activity", name, "--json"), "[]")
	equal(t, "a namesake's rules", p.paddock("policy", "ls", "--json"), "[]")
}

func TestHostIsolation(t *testing.T) {
	p := withoutPodman(t)
	p.fails(1, []string{"create", "boxed"}, "Podman is not installed") // never a fallback
	p.fails(1, []string{"setup", "--yes"}, "apt-get install -y podman", "--isolation host")
	name := p.create("--isolation", "host", "--project", "blog")
	sandbox := p.sandbox(name)
	equal(t, "mode", sandbox.Approval, api.ApprovalAlways)
	equal(t, "workspace", sandbox.Workdir, p.Path("paddock/data/workspaces/blog/"+name))
	contains(t, p.paddock("ls"), "not isolated")
	p.paddock("set", name, "--isolation", "host", "--project", "blog")
	p.fails(1, []string{"set", name, "--isolation", "container", "--approval", "allow-always"}, "cannot change", "--isolation container")
	p.fails(1, []string{"set", name, "--project", "shop"}, "of the project blog")
	for _, refused := range [][]string{
		{"--browser"}, {"--containers"}, {"--memory", "1g"}, {"--newest-image"}, {"--hide", ".env"}, {"--net", "none"},
	} {
		p.fails(1, append([]string{"set", name, "--approval", "allow-always", "--allow", "*", "--ephemeral", "--yes"}, refused...), "container")
	}
	equal(t, "mode after a refused change", p.sandbox(name).Approval, api.ApprovalAlways)
	equal(t, "ephemeral after a refused change", p.sandbox(name).Ephemeral, false)
	equal(t, "rules after a refused change", p.paddock("policy", "ls", "--json"), "[]")

	p.paddock("policy", "allow", "cat *")
	p.paddock("set", name, "--approval", "allowlist")
	cat := p.tool(name, "exec", `{"command": "cat /etc/hostname"}`)
	p.paddock("deny", p.awaitApproval(name).ID)
	equal(t, "a rule for containers, on the host", result[api.ExecResult](t, cat).ExitCode, -1)
	p.paddock("set", name, "--approval", "approval-always")

	env := p.tool(name, "exec", `{"command": "env"}`)
	asked := p.awaitApproval(name)
	p.fails(1, []string{"approve", asked.ID, "--always"}, "Allow it once")
	p.paddock("approve", asked.ID)
	printed := result[api.ExecResult](t, env).Stdout
	contains(t, printed, "HOME="+p.Path("user"))
	equal(t, "the user's keys are set", strings.Contains(printed, rig.HostSecret), false)

	outside := filepath.Join(p.folder("private"), "diary")
	p.check(os.WriteFile(outside, []byte("dear diary"), 0o644))
	p.check(os.Symlink(outside, filepath.Join(sandbox.Workdir, "link")))
	read := p.tool(name, "read", "\ufeff"+`{"path": "link"}`+"\r\n")
	asked = p.awaitApproval(name)
	equal(t, "kind", asked.Kind, api.KindFile)
	equal(t, "subject", asked.Subject, outside)
	p.paddock("deny", asked.ID, "--reason", "that is mine")
	equal(t, "status", read.status(), 1)
	contains(t, read.stdout.String(), `"error":`, "that is mine")
	read = p.tool(name, "read", `{"path": "link"}`)
	p.paddock("approve", p.awaitApproval(name).ID)
	equal(t, "content", result[api.ReadResult](t, read).Content, "dear diary")

	job := p.sh(name, "setsid sleep 4242 >/dev/null 2>&1 & echo $!")
	p.killService()
	p.sh(name, "kill -0 "+job)
	p.paddock("stop", name)
	eventually(t, "the background job to end", func() bool {
		command, _ := os.ReadFile("/proc/" + job + "/cmdline")
		return len(command) == 0
	})
	p.paddock("rm", name)
	equal(t, "a workspace with work in it stays", exists(sandbox.Workdir), true)
}

func TestPolicyCheckNeedsNoService(t *testing.T) {
	p := newcomer(t)
	for command, want := range map[string]string{"git status -s": "allow", "git status; touch x": "ask", "git -C . restore f": "deny"} {
		verdict, why, _ := strings.Cut(p.paddock("policy", "check", "--allow", "git *", "--deny", "git restore *", "--", command), "\n")
		equal(t, command, verdict, want)
		equal(t, "a reason follows", why != "", true)
	}
	equal(t, "a home was made", exists(p.Home().Root), false)
}

func TestTheManualsOwnProgram(t *testing.T) {
	p := newcomer(t)
	manual, err := os.ReadFile(filepath.Join(rig.Repository(), "docs", "reference", "tools.md"))
	p.check(err)
	example := regexp.MustCompile("(?s)```js\n(.*?)```").FindSubmatch(manual)
	p.check(os.WriteFile(p.Path("user/example.mjs"), example[1], 0o644))
	p.paddock("create", "shop", "--isolation", "host", "--approval", "allowlist", "--allow", "wc *")
	output, err := p.Output("env", "PATH="+p.Path("bin")+":"+os.Getenv("PATH"), "node", "example.mjs")
	p.check(err)
	equal(t, "output", output, "2 notes.txt\n\n")
}
