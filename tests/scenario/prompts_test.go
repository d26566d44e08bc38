package scenario

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/rig"
)

// waits runs `paddock wait`, and expects that status and those words.
func (p person) waits(name string, status int, words ...string) {
	p.t.Helper()
	r := p.start(nil, "paddock", "wait", name)
	if got := r.status(); got != status {
		p.t.Fatalf("wait: status %d, want %d\n%s%s%s", got, status, r.stdout.String(), r.stderr.String(), p.paddock("logs", name))
	}
	contains(p.t, r.stdout.String(), words...)
}

func (p person) tell(name, prompt string) {
	p.t.Helper()
	_, err := p.Feed(strings.NewReader(prompt), "paddock", "tell", name, "-")
	p.check(err)
}

// awaitLog waits until an agent's log has the text.
func (p person) awaitLog(name, text string) {
	p.t.Helper()
	eventually(p.t, text, func() bool { return strings.Contains(p.paddock("logs", name), text) })
}

func TestEachAgentTakesPrompts(t *testing.T) {
	t.Parallel()
	agents := terminalAgents
	if os.Getenv("PADDOCK_TEST_AGENTS") == "" { // Gemini CLI and OpenCode are slow to start
		agents = agents[:2]
	}
	for _, a := range agents {
		t.Run(a.id, func(t *testing.T) {
			t.Parallel()
			p := on(t, "rootless")
			folder := p.folder("shop")
			name := p.sandboxOf(a, folder, "--approval", "allowlist", "--allow", "touch *")
			p.giveKey(a, name)
			made := func(files ...string) {
				t.Helper()
				for _, file := range files {
					if !exists(filepath.Join(folder, file)) {
						t.Fatalf("%s was not made:\n%s", file, p.paddock("logs", name))
					}
				}
			}

			// The first is an argument, and the others are typed.
			p.tell(name, "/clear motto-first\r\nrun `touch one`")
			p.tell(name, "!touch unasked \x1b[201~\r\x03\n\tmotto-second run `touch two` @one")
			p.waits(name, 0, "finished")
			p.tell(name, "--help please fail")
			p.waits(name, 1, "failed", "scripted-failure")
			made("one", "two")
			equal(t, "it ran as a shell command", exists(filepath.Join(folder, "unasked")), false)
			equal(t, "the first process runs on", p.sh(name, "pgrep -f '[m]otto-first' || true") != "", true)
			contains(t, p.paddock("logs", name), "/clear motto-first\n> run `touch one`", `\x1b[201~`, " touch one\n", "  The tool said", "! ")

			p.paddock("stop", name)
			contains(t, p.paddock("ls"), a.id+", failed")
			p.tell(name, "- please recall")
			p.waits(name, 0)
			made("motto-second")

			p.tell(name, "run `rm one`")
			p.waits(name, 3, "waiting for you")
			p.paddock("set", name, "--unattended")
			p.waits(name, 0)
			made("one")
			contains(t, p.paddock("logs", name), "Not run: rm one", "unattended")
			contains(t, p.paddock("activity", name), api.UnattendedMode)
		})
	}
}

func TestPromptsAndOutcomesOutliveTheService(t *testing.T) {
	p := on(t, "rootless")
	folder := p.folder("shop")
	const name = "task"
	p.removeLater(name)
	_, err := p.client().Create(t.Context(), api.CreateSandbox{
		Name: name, Agent: "claude", Folders: []api.Folder{{Path: folder, Mode: api.Live}}, Approval: api.AllowAlways,
		Setup: "until test -e go; do sleep 0.1; done; test -s go", Prompt: "run `echo motto-first >> runs`",
	})
	p.check(err)
	equal(t, "activity", p.sandbox(name).AgentStatus.Activity, "setting up the project")
	p.fails(4, []string{"wait", name, "--timeout", "1s"})
	p.killService()
	p.check(os.WriteFile(filepath.Join(folder, "go"), nil, 0o644))
	p.waits(name, 1, "The set-up failed")
	p.check(os.WriteFile(filepath.Join(folder, "go"), []byte("yes"), 0o644))
	p.paddock("retry", name)
	p.waits(name, 0)
	p.fails(1, []string{"retry", name}, "no turn that failed")
	following := p.start(nil, "paddock", "logs", "--follow", name)

	const slow = "until test -e on; do sleep 0.1; done; echo second >> runs"
	p.tell(name, "run `"+slow+"`")
	p.await("its activity", func(state api.State) bool {
		return slices.ContainsFunc(state.Sandboxes, func(s api.Sandbox) bool {
			return s.Name == name && s.AgentStatus.Activity == "running "+slow
		})
	})
	p.tell(name, "never mind")
	p.paddock("tell", name, "--clear")
	p.sh(name, "pkill -KILL -x claude; pkill -KILL -f '[u]ntil test'; true")
	p.waits(name, 1, "killed")
	p.killService()
	p.waits(name, 1, "killed")
	p.sh(name, "touch on")
	p.paddock("retry", name)
	p.waits(name, 0)
	equal(t, "runs", p.sh(name, "cat runs"), "motto-first\nsecond")

	// A draft in the input box does not make the next prompt a shell command, and the viewer sees the new process.
	terminal := p.inTerminal("attach", name)
	terminal.shows("The tool said")
	terminal.press("!")
	terminal.shows("shell mode")
	p.tell(name, "touch unasked; run `echo told-$((6*7))`")
	terminal.shows("told-42")
	p.waits(name, 0)
	equal(t, "it ran as a shell command", exists(filepath.Join(folder, "unasked")), false)
	terminal.press("\x1d")
	p.check(<-terminal.ended)

	p.tell(name, "please hang")
	p.awaitLog(name, "> please hang")
	p.paddock("stop", name)
	p.waits(name, 1, "The sandbox stopped")
	equal(t, "the end of logs --follow", following.status(), 0)
	equal(t, "what it printed", strings.TrimSpace(following.stdout.String()), p.paddock("logs", name))
	equal(t, "a dropped prompt was given", strings.Contains(following.stdout.String(), "never mind"), false)
	equal(t, "first prompts in the log", strings.Count(following.stdout.String(), "> run `echo motto-first"), 1)
	p.paddock("start", name)
	p.inTerminal("attach", name).shows("told-42")
}

func TestRunDetachesAndTidiesUp(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	folder := p.folder("detached")
	const name = "detached"
	p.removeLater(name)
	run := func(args ...string) *running {
		r := p.start(nil, "paddock", append([]string{"run", "claude", folder}, args...)...)
		equal(t, fmt.Sprint("the status of run ", args), r.status(), 0)
		return r
	}
	contains(t, run("-d", "--", "--no-such-flag").stderr.String(), "Made the sandbox detached.")
	p.waits(name, 1, "status 1", "--no-such-flag")
	contains(t, run("-d", "--idle", "2h", "--unattended", "--", "-p", "run `curl -sS http://unknown.test/ motto-once`").stderr.String(),
		"Using the sandbox detached.", "idle is now 2 h", "unattended is now on")
	p.waits(name, 0)
	contains(t, p.paddock("logs", name), "Paddock blocked unknown.test:80", "unattended")
	contains(t, p.paddock("activity", name), "unknown.test:80", api.UnattendedMode)
	contains(t, p.sh(name, "xdg-open https://unknown.test/login 2>&1; true"), "unattended")
	p.tell(name, "please recall")
	p.waits(name, 0)
	equal(t, "the same conversation", exists(filepath.Join(folder, "motto-once")), true)

	p.paddock("stop", name)
	terminal := p.inTerminal("run", "claude", folder, "--", "please hang")
	p.awaitLog(name, "> please hang")
	terminal.press("\x1d")
	p.check(<-terminal.ended)
	equal(t, "the state after detaching", p.sandbox(name).AgentStatus.State, api.AgentWorking)

	contains(t, run("--name", "once", "--ephemeral", "--", "-p", "hello").stdout.String(), "Nothing to do.")
	equal(t, "the ephemeral sandbox", p.sandbox("once").Name, "")
}

func TestTheManualsExampleForCI(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	page, err := os.ReadFile(filepath.Join(rig.Repository(), "docs/guides/scripts.md"))
	p.check(err)
	_, section, _ := strings.Cut(string(page), "## An example for CI")
	script := strings.TrimPrefix(strings.Split(section, "```")[1], "sh")
	folder := p.folder("ci")
	p.removeLater("ci")
	job := p.start(nil, "env", "PROMPT=run `npm init --yes`", "PATH="+p.Path("bin")+":"+os.Getenv("PATH"),
		"sh", "-ec", `cd "$0";`+script, folder)
	equal(t, "status: "+job.stderr.String(), job.status(), 0)
	contains(t, job.stdout.String(), "ci: finished", "* Bash npm init --yes")
	equal(t, "the work is home", exists(filepath.Join(folder, "package.json")), true)
	equal(t, "the sandbox", p.sandbox("ci").Name, "")
}
