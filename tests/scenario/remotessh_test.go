package scenario

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/network/secret"
	"paddock/tests/rig"
	"paddock/tests/toolcontract"
)

// sentProgram is where SSH puts paddock on the person's computer.
func (p person) sentProgram() string { return filepath.Join(p.Home().Data, "bin", "paddock") }

// listening lists the addresses at which a process takes TCP connections.
// /proc/net/tcp would not do: it is read in pieces, and skips rows while other sockets close.
func (p person) listening(pid int) (addresses []string) {
	p.t.Helper()
	table, err := exec.Command("ss", "--no-header", "--listening", "--tcp", "--numeric", "--processes").Output()
	p.check(err)
	for line := range strings.Lines(string(table)) {
		if strings.Contains(line, fmt.Sprintf(",pid=%d,", pid)) {
			address, _, _ := strings.Cut(strings.Fields(line)[3], ":")
			addresses = append(addresses, address)
		}
	}
	return addresses
}

func TestSSHMakesAServerInOneStep(t *testing.T) {
	t.Parallel()
	owner := newcomer(t)
	for _, name := range strings.Fields("sh env ln sleep uname mkdir head wc chmod mv rm setsid kill newuidmap newgidmap fuse-overlayfs") {
		owner.hostShell(owner.Dir, "ln -s $(which "+name+") bin")
	}
	podman := owner.hostShell(owner.Dir, "which podman")
	owner.script("apt-get", fmt.Sprintf("[ $1 != install ] || ln -s %s %s", podman, owner.Path("bin")))
	owner.script("sudo", fmt.Sprintf(`[ $1 != -n ] || exit 1
		[ -e %[1]s ] || { echo Password: >&2; read word </dev/tty; [ $word = made-up ] && : >%[1]s; } || exit 1
			exec "$@"`, owner.Path("trusted")))
	owner.Env = append(owner.Env, "PATH="+owner.Path("bin"))
	owner.paddock("engine", "podman") // or a Docker of this machine's would do
	owner.paddock("quit")
	p, sshd := withLogin(owner)
	add := []string{"remote", "add", remoteName, "ssh://" + remoteName}

	known, key := p.Path("ssh/known_hosts"), p.Path("ssh/key")
	for _, c := range []struct{ file, harm, words string }{
		{known, ": > " + known, "does not know the host key"},
		{known, "echo tower $(cat " + key + ".pub) > " + known, "has changed"},
		{sshd.Dir + "/authorized", ": > " + sshd.Dir + "/authorized", "ssh-copy-id tower"},
	} {
		before, err := os.ReadFile(c.file)
		p.check(err)
		p.check(os.Chmod(c.file, 0o666))
		p.hostShell(p.Dir, c.harm)
		p.local.fails(1, add, c.words)
		p.check(os.WriteFile(c.file, before, 0o644))
	}
	equal(t, "something was sent to a server that was refused", exists(owner.sentProgram()), false)
	equal(t, "remotes", p.local.paddock("remote", "ls", "--json"), "[]")

	// The fix needs root there, so sudo asks in this terminal.
	terminal := p.local.inTerminal(add...)
	terminal.shows("Putting Paddock")
	terminal.shows("apt-get install -y podman")
	terminal.shows("[y/N]")
	terminal.press("y\r")
	terminal.shows("Password:")
	terminal.press("made-up\r")
	terminal.shows("Checking again.")
	terminal.press(strings.Repeat("n\r", 10)) // this machine may deserve warnings
	terminal.shows("`paddock --remote tower setup`")
	p.check(<-terminal.ended)
	equal(t, "the engine there", p.checks()["engine"].Status, api.OK)
	p.hostShell(p.Dir, "cmp bin/paddock "+owner.sentProgram())
	service := p.service()
	equal(t, "the program that serves", service.Program, owner.sentProgram())
	equal(t, "where it listens", fmt.Sprint(p.listening(service.PID)), "[127.0.0.1]") // the window's listener

	name := owner.create("--isolation", "host")
	job := p.sh(name, "setsid sleep 4242 >/dev/null 2>&1 & echo $!")
	p.local.paddock("quit")
	owner.await("the login to end", func(state api.State) bool { return !slices.Contains(state.Service.Watchers, "device") })
	equal(t, "the service after the login", owner.service().PID, service.PID)
	sent := p.wire.Sent()
	p.sh(name, "kill -0 "+job)
	travelsLess(t, "a later login", p.wire.Sent()-sent, mb/4)

	owner.killService()
	p.local.await("the service to be started anew", func(state api.State) bool {
		return state.Remotes[0].State == api.RemoteConnected && state.Remotes[0].Service.PID != service.PID
	})
	p.sh(name, "kill "+job)
}

func TestAVersionMismatchIsNamedAndFixedOverSSH(t *testing.T) {
	t.Parallel()
	owner := withoutEngine(t)
	current := strings.TrimPrefix(owner.paddock("version"), "paddock ")
	owner.installEarlier("bin/paddock")
	address, err := owner.Listen()
	owner.check(err)
	p, _ := withLogin(owner)
	wire, err := p.local.Pair("linked", owner.Computer, address)
	p.check(err)
	defer wire.Close()
	listed := p.local.start(nil, "paddock", "remote", "ls")
	equal(t, "status", listed.status(), 0)
	contains(t, listed.stderr.String(), "linked runs Paddock earlier, and this computer "+current)

	owner.hostShell(owner.Dir, "mkdir -p paddock/data/bin && cp bin/paddock "+owner.sentProgram())
	updated := data[api.Remote](p.local, "remote", "add", remoteName, "ssh://"+remoteName)
	equal(t, "the version there", updated.Version, current)
	equal(t, "a mismatch", updated.Mismatch, "")
	wire.Lead(updated.Service.Listen) // it listens as the earlier one did
	equal(t, "the paired device's mismatch", data[api.Remote](p.local, "remote", "reconnect", "linked").Mismatch, "")

	// An earlier version could not open what a later one has stored.
	p.local.paddock("quit")
	p.installEarlier("bin/paddock")
	behind := data[api.Remote](p.local, "remote", "reconnect", remoteName)
	contains(t, behind.Mismatch, "tower runs Paddock "+current+", and this computer earlier")
	equal(t, "the service there", behind.Service.PID, updated.Service.PID)
}

func TestToolContractOnARemote(t *testing.T) {
	t.Parallel()
	p := overSSH(atServer(t))
	live, readOnly := p.owner.folder("live"), p.owner.folder("fixed")
	name, c := p.create("--on-server", live, readOnly+":ro", "--approval", "allow-always"), p.client()
	call := func(ctx context.Context, tool string, args, result any) error {
		_ = p.owner.Give(live) // the suite may write as root; files come and go meanwhile
		return c.Tool(ctx, name, tool, args, result)
	}
	toolcontract.Run(t, toolcontract.Target{Dir: live, ReadOnlyDir: readOnly, Call: call})
}

func TestAnAgentOnAServerGetsOnlyTheKeyThatItIsGiven(t *testing.T) {
	t.Parallel()
	owner := newcomer(t)
	owner.check(owner.Prepare())
	owner.check(owner.DenyAgentHosts())
	p := overSSH(owner)
	p.check(p.local.client().SetAgentKey(t.Context(), "claude", api.AgentKey{Key: rig.ModelKey, BaseURL: model.URL}))
	id := data[[]api.Secret](p.local, "secret", "ls")[0].ID
	const kept = "made-up-key-that-stays-home"
	p.local.storeKey(kept, "private", "--env", "PRIVATE", "--host", "127.0.0.1:1")

	p.paddock("setup", "--yes")
	equal(t, "the server's keys after its set-up", p.paddock("secret", "ls", "--json"), "[]")
	p.local.fails(1, []string{"remote", "give", remoteName, "unheard-of"}, "unheard-of")
	contains(t, p.local.paddock("remote", "give", remoteName, id), "paddock --remote tower secret rm "+id)
	folder := p.folder("far shop")
	p.removeLater("far-shop")
	agent := p.start(nil, "paddock", "run", "claude", folder, "--approval", "approval-always", "--", "-p",
		"run `echo hello > made.txt; echo wrote-$((6*7))`")
	p.local.paddock("approve", p.awaitApproval("far-shop").ID) // its id alone finds it
	equal(t, "status: "+agent.stderr.String(), agent.status(), 0)
	contains(t, agent.stdout.String(), "The tool said: wrote-42")
	p.paddock("apply", "far-shop", "--yes")
	equal(t, "in the original folder", p.hostShell(folder, "cat made.txt"), "hello")
	p.paddock("set", "far-shop", "--unattended")
	p.tell("far-shop", "run `rm made.txt`")
	p.waits("far-shop", 0, "finished")
	contains(t, p.paddock("logs", "far-shop"), "wrote-42", "Not run: rm made.txt")

	equal(t, "the variables inside", p.sh("far-shop", `echo "$ANTHROPIC_API_KEY[$PRIVATE]"`), secret.Placeholder("ANTHROPIC_API_KEY")+"[]")
	equal(t, "what holds the key inside",
		p.sh("far-shop", "sudo grep -rlsF '"+rig.ModelKey[:20]+"' ~ /tmp /run /etc /.paddock/*.json /proc/[0-9]*/environ || true"), "")
	equal(t, "what holds the other key on the server",
		owner.hostShell(owner.Path("paddock"), "grep -rlsF "+kept+" config state data/*.db* || true"), "")
}
