package scenario

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
)

func (p person) writeIn(folder, name, content string) {
	p.t.Helper()
	p.check(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o644))
}

func TestOneYesSetsAProjectUpUntilItsFileChanges(t *testing.T) {
	t.Parallel()
	p := on(t, "rootful")
	folder := p.folder("team")
	p.check(os.Mkdir(filepath.Join(folder, "lib"), 0o755))
	p.writeIn(folder, "lib/package.json", `{"name": "lib", "version": "1.0.0", "main": "package.json"}`)
	p.writeIn(folder, "package.json", `{"dependencies": {"lib": "file:lib"}, "scripts": {"test": "node -p \"require('lib').name\""}}`)
	p.writeIn(folder, ".npmrc", "offline=true\n")
	p.writeIn(folder, "paddock.toml", "memory = '1g'\ncpus = 1\nallow = ['make *']\nhosts = ['docs.example.com']\n[env]\nTEAM = 'blue'\n")
	const commit = "git add -A && git -c user.name=A -c user.email=a@example.com commit -qm work"
	p.check(exec.Command("sh", "-c", `cd "$0" && git init -q && `+commit, folder).Run())

	p.removeLater("unasked")
	script := p.start(nil, "paddock", "create", "unasked", folder)
	equal(t, "a script's status", script.status(), 0)
	contains(t, script.stderr.String(), "Not used: paddock.toml", "--trust", "The set-up for package.json was not run")
	equal(t, "without a yes", p.sh("unasked", "echo team=$TEAM"), "team=")

	const name = "asked"
	p.removeLater(name)
	terminal := p.inTerminal("create", name, folder, "--memory", "512m", "--approval", "allowlist", "--allow", "@everyday")
	for _, text := range []string{"Allow hosts docs.example.com", "TEAM=blue", "npm install --no-package-lock", "[y/N]"} {
		terminal.shows(text)
	}
	terminal.press("y\r")
	p.check(<-terminal.ended)
	limits := p.sandbox(name).Limits
	equal(t, "the flag's memory and the file's cores", fmt.Sprint(int(limits.Memory.Value)>>20, limits.CPUs.Value), "512 1")
	contains(t, p.paddock("net", "rules", name), "docs.example.com", "paddock.toml")
	var work api.ExecResult
	p.check(p.client().Tool(t.Context(), name, "exec",
		api.ExecArgs{Command: `npm test && echo "$TEAM [$(git status --porcelain)]" && mkdir -p a && echo 1 > a/b && ` + commit}, &work))
	contains(t, fmt.Sprint(work.Stdout, work.Stderr, "status ", work.ExitCode), "lib\nblue []", "status 0")
	push := p.start(strings.NewReader(`{"command": "git push nowhere main"}`), "paddock", "tool", name, "exec")
	contains(t, p.paddock("approve", p.awaitApproval(name).ID, "--rule", "git push *"), "Added the rule: git push *")
	push.status()
	p.paddock("set", name, "--unprotected")
	bare := p.start(strings.NewReader(`{"command": "mkdir c"}`), "paddock", "tool", name, "exec")
	p.paddock("deny", p.awaitApproval(name).ID) // with nothing to undo by, it asks
	bare.status()
	allowsMake := func() bool {
		rules := data[[]api.Rule](p, "policy", "ls")
		return slices.ContainsFunc(rules, func(r api.Rule) bool { return r.Sandbox == name && r.Pattern == "make *" })
	}

	p.check(<-p.inTerminal("run", "shell", folder, "--name", "unasked", "--", "-c", `test "$TEAM" = blue`).ended) // it asks nothing
	contains(t, p.paddock("init", p.folder("other"), "--from", name, "--json"), `memory = \"512m\"`, "docs.example.com", "git push *", "blue")

	p.sh(name, "printf 'pids = 300\\nisolation = \"host\"\\n' > paddock.toml")
	p.fails(1, []string{"set", name, "--trust"}, "paddock.toml, line 2", "host isolation")
	p.sh(name, "sed -i 2d paddock.toml")
	again := p.inTerminal("run", "shell", folder, "--name", name, "--", "-c", "true")
	again.shows("changed since you answered")
	again.press("\r")
	p.check(<-again.ended)
	equal(t, "after a no", allowsMake(), true)
	p.paddock("set", name, "--trust")
	equal(t, "its processes", p.sandbox(name).Limits.Pids.Value, 300)
	equal(t, "what the file has dropped", fmt.Sprint(allowsMake(), " ", p.sh(name, "echo team=$TEAM"), " ",
		strings.Contains(p.paddock("net", "rules", name), "docs.example.com")), "false team= false")
}

func TestAProjectsFileHoldsOnARemote(t *testing.T) {
	t.Parallel()
	p := paired(t)
	folder := p.local.folder("far-team")
	p.writeIn(folder, "users.sqlite", "private")
	p.writeIn(folder, "paddock.toml", "setup = 'echo $TEAM > /tmp/ran'\nhide = ['*.sqlite']\n[env]\nTEAM = 'blue'\n")
	name := p.create(folder, "--trust")
	equal(t, "inside", p.sh(name, "cat /tmp/ran; ls"), "blue\npaddock.toml")
	p.writeIn(folder, "paddock.toml", "hide = ['*.sqlite']\n[env]\nTEAM = 'red'\n")
	p.paddock("set", name, "--trust")
	equal(t, "after a change", p.sh(name, "echo $TEAM"), "red")
}
