package scenario

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"paddock/backend/api"
	"paddock/backend/home"
)

const loginKeyring = "/org/freedesktop/secrets/collection/login"

// onOwnBus gives the person a session bus of their own, which starts no program by itself.
func (p person) onOwnBus() person {
	config, socket := p.Path("keyring-bus.conf"), "unix:path="+p.Path("run/keyring-bus")
	p.check(os.WriteFile(config, []byte(`<busconfig><type>session</type><listen>`+socket+`</listen>
		<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`), 0o644))
	bus := p.start(nil, "dbus-daemon", "--config-file", config, "--print-address")
	eventually(p.t, "the bus", func() bool { return bus.stdout.String() != "" })
	computer := *p.Computer
	computer.Env = append(slices.Clone(p.Env), "DBUS_SESSION_BUS_ADDRESS="+socket)
	return person{p.t, &computer}
}

func (p person) startKeyring() *running {
	daemon := p.start(strings.NewReader("made-up-password"), "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	eventually(p.t, "the keyring", func() bool {
		return strings.Contains(p.call("org.freedesktop.secrets", loginKeyring, "org.freedesktop.DBus.Properties.Get",
			"string:org.freedesktop.Secret.Collection", "string:Locked"), "false")
	})
	return daemon
}

// keyringValues asks libsecret, and not Paddock.
func (p person) keyringValues() string {
	output, _ := p.Output("secret-tool", "search", "--all", "service", "Paddock")
	var values []string
	for line := range strings.Lines(output) {
		if value, found := strings.CutPrefix(line, "secret = "); found {
			values = append(values, strings.TrimSpace(value))
		}
	}
	slices.Sort(values)
	return strings.Join(values, " ")
}

func (p person) awaitKept(want string) {
	p.t.Helper()
	eventually(p.t, "the keys to be "+want, func() bool {
		var places []string
		for _, key := range data[[]api.Secret](p, "secret", "ls") {
			places = append(places, fmt.Sprint(key.ID, ":", key.Kept))
		}
		return strings.Join(places, " ") == want
	})
}

func TestKeysLiveInTheSystemKeyring(t *testing.T) {
	t.Parallel()
	apart := newcomer(t).onOwnBus()
	computer := *apart.Computer
	computer.Env = append(slices.Clone(computer.Env), home.Variable+"=")
	p := person{t, &computer}
	t.Cleanup(func() { p.paddock("quit") })
	file := p.Path("user/.config/paddock/keys.json")
	expectValues := func(want string) {
		t.Helper()
		eventually(t, "the keyring to hold "+want, func() bool { return p.keyringValues() == want })
		stored, err := os.ReadFile(file)
		p.check(err)
		equal(t, "the file holds a value", strings.Contains(string(stored), "made-up"), false)
	}

	contains(t, p.storeKey("made-up-a", "anthropic"), "No system keyring was found", file)
	info, err := os.Stat(file)
	p.check(err)
	equal(t, "mode", info.Mode(), 0o600)

	// The next service finds a keyring, and moves the key there.
	p.paddock("quit")
	daemon := p.startKeyring()
	p.awaitKept("anthropic:keyring")
	p.storeKey("made-up-old", "openai")
	p.storeKey("made-up-o", "openai")
	p.awaitKept("anthropic:keyring openai:keyring")
	contains(t, apart.storeKey("made-up-apart", "openai"), "With PADDOCK_HOME set", p.Path("paddock/config/keys.json"))
	expectValues("made-up-a made-up-o")

	// A keyring that hangs.
	p.check(daemon.Process.Signal(syscall.SIGSTOP))
	contains(t, p.storeKey("made-up-g", "google"), "it does not answer")
	p.check(daemon.Process.Signal(syscall.SIGCONT))
	p.awaitKept("anthropic:keyring openai:keyring google:keyring")

	// One that is locked, with no desktop to ask on.
	p.paddock("quit")
	p.call("org.freedesktop.secrets", "/org/freedesktop/secrets", "org.freedesktop.Secret.Service.Lock", "array:objpath:"+loginKeyring)
	p.fails(1, []string{"secret", "unlock"}, "it is locked", "anthropic, openai, google")
	p.paddock("secret", "rm", "google")
	p.storeKey("made-up-h", "github")
	p.awaitKept("anthropic:unreadable openai:unreadable github:file")

	// One that vanishes, and comes back.
	p.check(daemon.Process.Kill())
	daemon.status()
	p.fails(1, []string{"secret", "unlock"}, "none was found")
	p.startKeyring()
	p.awaitKept("anthropic:keyring openai:keyring github:keyring")
	expectValues("made-up-a made-up-h made-up-o")
	log, err := os.ReadFile(p.Path("user/.local/state/paddock/service.log"))
	p.check(err)
	equal(t, "the log holds a value", strings.Contains(string(log), "made-up"), false)
}
