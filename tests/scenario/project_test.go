package scenario

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
)

func (p person) awaitSetup(name string, want api.SetupState) (setup api.ProjectSetup) {
	p.t.Helper()
	p.await("the set-up of "+name+" to be "+string(want), func(state api.State) bool {
		at := slices.IndexFunc(state.Sandboxes, func(s api.Sandbox) bool { return s.Name == name && s.Setup != nil })
		if at >= 0 {
			setup = *state.Sandboxes[at].Setup
		}
		return setup.State == want
	})
	return setup
}

func (r *running) awaitProgress(t *testing.T, text string) {
	t.Helper()
	eventually(t, text, func() bool {
		select {
		case <-r.ended:
			if !strings.Contains(r.stderr.String(), text) {
				t.Fatalf("it ended without %q:\n%s", text, r.stderr.String())
			}
		default:
		}
		return strings.Contains(r.stderr.String(), text)
	})
}

func TestAFailedSetUpHoldsTheAgentAndWhatARetryInstallsStays(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	folder, name := p.folder("shop"), "half-set-up"
	p.check(os.WriteFile(filepath.Join(folder, "package-lock.json"), nil, 0o644))
	contains(t, p.paddock("project-setup", "suggest", folder), "package-lock.json", "--setup 'npm ci'")

	const setup = "echo run >> runs\ncat .tool-versions\nsudo apt-get update\nsudo apt-get install -y tree"
	p.removeLater(name)
	p.fails(1, []string{"create", name, folder, "--agent", "claude", "--setup", setup},
		".tool-versions: No such file", "It ended with status 1.", "project-setup retry "+name)
	equal(t, "its state", p.sandbox(name).State, api.Running)
	agent := []string{"run", "claude", folder, "--setup", setup, "--", "--version"}
	p.fails(125, agent, "failed", "--yes")
	held, err := p.client().Attach(t.Context(), name, api.AgentTerminal, api.Attach{})
	p.check(err)
	defer held.Close()
	if _, err := held.Wait(os.Stdout, os.Stderr); !api.HasCode(err, api.CodeConflict) {
		t.Errorf("the agent's terminal: %v", err)
	}

	p.sh(name, "touch .tool-versions")
	p.paddock("project-setup", "retry", name)
	contains(t, p.paddock(agent...), "Claude Code")
	container := p.podman("inspect", "--format", "{{.Id}}", p.container(name))
	p.paddock("stop", name)
	contains(t, p.paddock("project-setup", "log", name), "Setting up tree")
	p.paddock("start", name)
	contains(t, p.sh(name, "tree --version"), "tree v")
	p.paddock(p.shareAnew(name, p.folder("notes"))...)
	if p.podman("inspect", "--format", "{{.Id}}", p.container(name)) == container {
		t.Error("another folder has not made a new container")
	}
	equal(t, "after a recreate", p.sh(name, "dpkg-query -W -f '${Status}\\n' tree; tree --version >/dev/null; cat runs"),
		"install ok installed\nrun\nrun")

	p.paddock("stop", name)
	p.paddock("set", name, "--setup", "no-such-program")
	contains(t, p.paddock(slices.Concat(agent[:3], []string{"--yes"}, agent[5:])...), "Claude Code")
	contains(t, p.sandbox(name).Setup.Reason, "a program was not found")
}

// With host isolation, which needs no image: the guest and the service do the same there.
func TestASetUpRunsOnceWhateverBecomesOfTheService(t *testing.T) {
	t.Parallel()
	p := newcomer(t)
	folder, name := p.folder("shop"), "once"
	runs := func() string { return p.sh(name, "cat runs") }
	create := p.start(nil, "paddock", "create", name, folder, "--isolation", "host", "--setup",
		"echo run >> runs; echo $$ > pid; echo before; until rm go 2>/dev/null; do sleep 0.1; done; echo after")
	p.removeLater(name)
	create.awaitProgress(t, "      before\n")
	p.fails(1, []string{"set", name, "--setup", "true"}, "still running", "project-setup cancel")
	p.killService()
	p.check(os.WriteFile(filepath.Join(folder, "go"), nil, 0o644))
	equal(t, "create's status", create.status(), 0)
	contains(t, create.stderr.String(), "echo after\n      before\n      after\n")
	p.killService()
	equal(t, "the kept log", p.paddock("project-setup", "log", name), "before\nafter")
	equal(t, "runs", runs(), "run")

	for _, end := range []struct {
		command []string
		reason  string
	}{{[]string{"project-setup", "cancel", name}, "cancelled"}, {[]string{"stop", name}, "stopped before it had ended"}} {
		retry := p.start(nil, "paddock", "project-setup", "retry", name)
		retry.awaitProgress(t, "      before\n")
		p.paddock(end.command...)
		equal(t, "retry's status", retry.status(), 1)
		contains(t, retry.stderr.String(), end.reason)
		p.paddock("start", name)
		equal(t, "its shell", p.sh(name, "kill -0 $(cat pid) 2>/dev/null || echo gone"), "gone")
	}
	p.awaitSetup(name, api.SetupFailed)
	equal(t, "runs", runs(), "run\nrun\nrun")
	p.paddock("set", name, "--setup", "")
	p.fails(1, []string{"project-setup", "log", name}, "has no set-up command")
}
