package scenario

import (
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"testing"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

func (p person) awaitGone(name string) {
	p.t.Helper()
	p.await(name+" to be gone", func(state api.State) bool {
		return !slices.ContainsFunc(state.Sandboxes, func(s api.Sandbox) bool { return s.Name == name })
	})
}

func TestAnEphemeralSandboxVanishesUnlessItHoldsWork(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	folder := foldertest.Folder(p.folder("app"))
	name := p.createCopying(folder, "--ephemeral")
	p.sh(name, "echo work > new; echo kept > ~/note")
	p.paddock("set", name, "--share-deps", "--yes")
	equal(t, "its home after a restart for a change", p.sh(name, "cat ~/note"), "kept")

	held := data[api.Sandbox](p, "stop", name)
	equal(t, "removed with work in it", held.Removed, false)
	contains(t, p.sandbox(name).StopNote, "not removed", "new (added)")
	p.paddock("apply", name, "--yes")
	equal(t, "removed once that is applied", data[api.Sandbox](p, "stop", name).Removed, true)
	equal(t, "what is left",
		p.sandbox(name).Name+p.container(name)+p.podman("volume", "ls", "--quiet", "--filter", "name=paddock-"+name+"-"), "")
	equal(t, "the work", folder.Text("new"), "work\n")
}

func TestAnIdleSandboxStopsButNeverWhileInUse(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	p.fails(2, []string{"create", "never", "--idle", "soon"}, "not a length of time", "30m")
	// Each starts a use in a sandbox, and returns what ends it.
	uses := map[string]func(name string) (end func()){
		"a turn": func(name string) func() {
			report := func(event string) { p.sh(name, `echo '{"hook_event_name":"`+event+`"}' | /.paddock/guest turn`) }
			report("UserPromptSubmit")
			return func() { report("Stop") }
		},
		"a command": func(name string) func() {
			input, keys, err := os.Pipe()
			p.check(err)
			command := p.start(input, "paddock", "exec", "-i", name, "--", "sh", "-c", "echo begun; cat")
			eventually(t, "the command", func() bool { return command.stdout.String() != "" })
			return func() { keys.Close(); input.Close() }
		},
		"an SSH connection with no session": func(name string) func() {
			u := p.withSSH()
			login := u.begin(nil, "ssh", "-N", name+".paddock")
			eventually(t, "the login", func() bool { return login.stderr.String() != "" }) // it tells of the refused reverse port
			return func() { p.check(login.Process.Kill()) }
		},
		"a connection to a port": func(name string) func() {
			p.sh(name, "setsid python3 -m http.server 18745 >/dev/null 2>&1 &")
			var ports []api.Port
			eventually(t, "the port", func() bool { ports = p.sandbox(name).Ports; return len(ports) > 0 && ports[0].HostPort != 0 })
			conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", ports[0].HostPort))
			p.check(err)
			return func() { conn.Close() }
		},
		"a command in a terminal that was left": func(name string) func() {
			terminal, err := p.client().Attach(t.Context(), name, api.ShellTerminal, api.Attach{})
			p.check(err)
			defer terminal.Close()
			go terminal.Wait(io.Discard, io.Discard) //nolint:errcheck // it ends by being closed
			_, err = fmt.Fprintln(terminal, "sh -c 'touch ~/begun; until rm ~/done; do sleep 0.1; done'")
			p.check(err)
			p.sh(name, "until [ -e ~/begun ]; do sleep 0.05; done")
			return func() { p.sh(name, "touch ~/done") }
		},
	}
	names, ends := map[string]string{}, []func(){}
	for use, begin := range uses {
		names[use] = p.create()
		ends = append(ends, begin(names[use]))
		p.paddock("set", names[use], "--idle", "1 second")
	}
	p.fails(125, []string{"run", "shell", "--name", names["a turn"], "--ephemeral"}, "is not ephemeral", "--name")
	// One that nobody uses shows that the time has run out.
	p.awaitGone(p.create("--isolation", "host", "--idle", "2s", "--ephemeral"))
	for use, name := range names {
		equal(t, "during "+use, p.sandbox(name).State, api.Running)
	}
	for _, end := range ends {
		end()
	}
	for use, name := range names {
		p.awaitState(name, api.Stopped)
		equal(t, "after "+use, p.sandbox(name).StopNote, "It stopped after being idle for 1 s.")
	}
	equal(t, "turned off", data[api.Sandbox](p, "set", names["a turn"], "--idle", "off").Idle, "")
	equal(t, "made ephemeral", data[api.Sandbox](p, "set", names["a turn"], "--ephemeral").Ephemeral, true)
}
