package scenario

import (
	"errors"
	"sync"
	"testing"

	"paddock/backend/api"
	"paddock/backend/store"
	"paddock/tests/rig"
)

// serverComputer has the fixture as its base image and no agent, and takes paired devices with nothing more allowed.
var serverComputer = sync.OnceValues(func() (*rig.Computer, error) {
	computer, err := rig.NewComputer(true)
	if err != nil {
		return nil, err
	}
	made.Store(computer, nil)
	if err = errors.Join(computer.AllowRegistry(registry.Address), computer.ImportFixture(store.DefaultBaseImage)); err == nil {
		serverAddress, err = computer.Listen()
	}
	return computer, err
})

var serverAddress string

// atServer is the owner of the shared server.
func atServer(t *testing.T) person {
	t.Helper()
	server, err := serverComputer()
	if err != nil {
		t.Fatal(err)
	}
	return person{t, server}
}

// remoteName is what a device calls the server.
const remoteName = "tower"

// device is a person with no engine, whose `paddock` is aimed at the shared server.
type device struct {
	person
	// local is the same person, with no --remote; owner sits at the server.
	local, owner person
	wire         *rig.Wire
}

// paired gives a test a computer of its own, paired with the shared server through a wire that it can cut.
func paired(t *testing.T) device {
	t.Helper()
	owner, local := atServer(t), withoutEngine(t)
	wire, err := local.Pair(remoteName, owner.Computer, serverAddress)
	local.check(err)
	t.Cleanup(wire.Close)
	return device{person: local.aimedAt(remoteName), local: local, owner: owner, wire: wire}
}

// withLogin gives a test a computer of its own, whose user can log in to the owner's as ssh://tower. It adds no remote.
func withLogin(owner person) (device, *rig.SSHD) {
	owner.t.Helper()
	sshd, err := owner.StartSSHD()
	owner.check(err)
	owner.t.Cleanup(sshd.Close)
	local := withoutEngine(owner.t)
	wire, err := local.ConfigureSSH(remoteName, sshd)
	owner.check(err)
	owner.t.Cleanup(wire.Close)
	return device{person: local.aimedAt(remoteName), local: local, owner: owner, wire: wire}, sshd
}

// overSSH is a device that has added the owner's computer by SSH.
func overSSH(owner person) device {
	owner.t.Helper()
	p, _ := withLogin(owner)
	p.local.paddock("remote", "add", remoteName, "ssh://"+remoteName)
	return p
}

// awaitRemote waits until the device's computer sees the server so.
func (p device) awaitRemote(want api.RemoteState) api.Remote {
	p.t.Helper()
	return p.local.await("the remote to be "+string(want), func(state api.State) bool { return state.Remotes[0].State == want }).Remotes[0]
}

// withoutEngine is a newcomer for whom no Podman answers.
func withoutEngine(t *testing.T) person {
	t.Helper()
	p := newcomer(t)
	p.Env = append(p.Env[:len(p.Env):len(p.Env)], "CONTAINER_HOST=unix://"+p.Path("run/no-engine.sock"))
	return p
}

// aimedAt is the person with --remote before every paddock command.
func (p person) aimedAt(remote string) person {
	computer := *p.Computer
	computer.Remote = remote
	return person{p.t, &computer}
}
