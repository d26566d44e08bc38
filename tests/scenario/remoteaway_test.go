package scenario

import (
	"strings"
	"testing"

	"paddock/backend/api"
)

// holding is a command that notes each of its runs in the file NAME, and ends once NAME.go exists.
func holding(name string) string {
	return strings.ReplaceAll("echo run >> /tmp/@; echo begun; until [ -e /tmp/@.go ]; do sleep 0.05; done; echo ended >> /tmp/@; seq 100000",
		"@", name)
}

func TestACommandThatIsCutRunsOnce(t *testing.T) {
	t.Parallel()
	p := overSSH(atServer(t))
	name := p.create("--approval", "allow-always")
	awaitRuns := func(file, want string) {
		t.Helper()
		eventually(t, file+" to hold "+want, func() bool { return p.owner.sh(name, "cat /tmp/"+file+" 2>/dev/null || true") == want })
	}
	begin := func(file string) (command, tool *running) {
		command = p.start(nil, "paddock", "exec", name, "--", "sh", "-c", holding(file))
		tool = p.tool(name, "exec", `{"command": "`+holding(file+"-tool")+` | tail -1"}`)
		awaitRuns(file, "run")
		awaitRuns(file+"-tool", "run")
		return command, tool
	}
	release := func(file string) {
		p.owner.sh(name, "touch /tmp/"+file+".go /tmp/"+file+"-tool.go")
		awaitRuns(file, "run\nended")
		awaitRuns(file+"-tool", "run\nended")
	}

	// A short cut is not noticed.
	command, tool := begin("short")
	p.wire.Cut()
	p.awaitRemote(api.RemoteUnreachable)
	release("short")
	p.wire.Restore()
	p.local.paddock("remote", "reconnect", remoteName)
	equal(t, "status", command.status(), 0)
	equal(t, "the output is whole", strings.TrimSpace(command.stdout.String()) == "begun\n"+p.hostShell(p.Dir, "seq 100000"), true)
	equal(t, "the tool's output", result[api.ExecResult](t, tool).Stdout, "begun\n100000\n")

	// If the device is gone for good, the work goes on there, and is not asked for again.
	command, tool = begin("long")
	p.wire.Cut()
	p.local.killService()
	equal(t, "status", command.status(), 1)
	equal(t, "the tool's status", tool.status(), 1)
	p.wire.Restore()
	p.awaitRemote(api.RemoteConnected)
	release("long")
	equal(t, "all runs", p.sh(name, "cat /tmp/short /tmp/short-tool /tmp/long /tmp/long-tool"),
		strings.TrimSpace(strings.Repeat("run\nended\n", 4)))
}

func TestWorkGoesOnWhileTheDeviceIsAway(t *testing.T) {
	t.Parallel()
	p := paired(t)
	name := p.create("--approval", "approval-always")
	terminal := p.inTerminal("run", "shell", "--name", name)
	terminal.shows("@" + name)
	terminal.press("echo before-$((6*7)); until [ -e /tmp/go ]; do sleep 0.05; done; echo meanwhile-$((6*7)); touch /tmp/said\r")
	terminal.shows("before-42")

	// A server that says nothing holds up no other call.
	p.wire.Mute()
	waiting := p.start(nil, "paddock", "exec", name, "--", "true")
	here := p.local.create("--isolation", "host")
	equal(t, "a command here", p.local.sh(here, "echo near"), "near")
	p.local.awaitState(name, api.Unreachable)
	p.wire.Cut()
	p.local.killService()
	equal(t, "the call that waited has worked", waiting.status() == 0, false)
	away := p.sandbox(name)
	equal(t, "the state after a restart", away.State, api.Unreachable)
	contains(t, away.Reason, "tower is unreachable")
	terminal.shows("tower is unreachable")

	p.owner.sh(name, "touch /tmp/go; until [ -e /tmp/said ]; do sleep 0.05; done")
	tool := p.owner.tool(name, "exec", `{"command": "echo approved"}`)
	p.owner.awaitApproval(name)
	p.wire.Restore()
	card := p.local.awaitApproval(name)
	terminal.answers(card, "y")
	terminal.showsNow("meanwhile-42", true)
	equal(t, "the tool's output", result[api.ExecResult](t, tool).Stdout, "approved\n")

	terminal.press("\x1d")
	p.check(<-terminal.ended)
	second := paired(t).inTerminal("run", "shell", "--name", name)
	second.shows("before-42")
	second.shows("meanwhile-42")
	second.press("\x1d")
	p.check(<-second.ended)
}
