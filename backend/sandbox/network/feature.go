// Package network joins a sandbox to the relay and to the computer's ports.
package network

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine/launch"
	"paddock/backend/link"
	"paddock/backend/network/port"
	"paddock/backend/network/relay"
	"paddock/backend/network/secret"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

var errHost = api.Errorf(api.CodeInvalid, "A sandbox with host isolation uses this computer's network as it is.").
	Then("Use a container to limit it.")

// Feature is one sandbox's network.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	Relay   *relay.Relay
	Ports   *port.Table
	Vault   *secret.Vault
	Access  agent.Access
	// AgentBusy is true during a turn.
	AgentBusy func() bool
	// AddFileKeys gives a grant the keys of the files that are kept out.
	AddFileKeys func(*relay.Grant)

	redirecting sync.Mutex // is held while a mounter sets the network up, and guards the next two
	mounter     *launch.EarlyMounter
	redirected  bool // since the last start

	ports atomic.Pointer[port.Sandbox]
	pages sync.Map // the addresses that wait on a card
	// taken are the computer's ports that could not be put on localhost inside, as a program there has them.
	taken atomic.Pointer[[]int]
}

// Serve has the guest's requests answered.
func (f *Feature) Serve() {
	s := f.Sandbox
	s.Handle(link.OpRelay, withArgs(func(stream *link.Stream, to link.Destination) error {
		f.Relay.Serve(stream.Pipe(), to, f.grant)
		return nil
	}))
	s.Handle(link.OpLookup, withArgs(func(stream *link.Stream, lookup link.Lookup) error {
		return stream.Reply(f.Relay.Lookup(s.Context(), f.grant(), lookup))
	}))
	s.Handle(link.OpRedirect, f.serveRedirect)
	s.Handle(link.OpOpen, withArgs(func(stream *link.Stream, address string) error {
		if err := f.offerPage(address); err != nil {
			return err
		}
		return stream.Reply(nil)
	}))
	s.Handle(link.OpSSHAgent, func(stream *link.Stream, _ link.Request) error {
		relay.ServeSSHAgent(stream.Pipe(), func() bool { return s.Record().SSHAgent })
		return nil
	})
}

func withArgs[Args any](handle func(*link.Stream, Args) error) link.Handler {
	return func(stream *link.Stream, request link.Request) error {
		var args Args
		if json.Unmarshal(request.Args, &args) != nil {
			return api.Errorf(api.CodeForbidden, "A guest may not ask for %.40q.", request.Op)
		}
		return handle(stream, args)
	}
}

func (f *Feature) grant() relay.Grant {
	record := f.Sandbox.Record()
	definition, _ := agent.Find(record.Agent)
	grant := relay.Grant{
		Sandbox: record.Name, Requester: "A program", Mode: record.NetMode(),
		Registries: record.Packages.Hosts, AgentHosts: definition.Hosts, Secrets: f.Vault.For(record.Name),
		ProjectHosts: record.ProjectFile.Settings.Hosts,
	}
	if f.AddFileKeys(&grant); !f.AgentBusy() {
		grant.Unasked = definition.StartHosts
	}
	return grant
}

// New implements sandbox.Feature.
func (f *Feature) New(request api.CreateSandbox, record *store.Sandbox) error {
	if record.Net, record.SSHAgent = request.Net, request.SSHAgent; f.limitsHost(request.Net) {
		return errHost
	}
	return nil
}

func (f *Feature) limitsHost(mode api.NetMode) bool {
	return !f.Sandbox.Can().Relay && mode != "" && mode != api.NetOpen
}

// Plan implements sandbox.Feature.
func (f *Feature) Plan(_ context.Context, c *sandbox.Change) error {
	switch granting := c.SSHAgent != nil && *c.SSHAgent; {
	case f.limitsHost(c.Net) || granting && !f.Sandbox.Can().Relay:
		return errHost
	case granting && !relay.HasSSHAgent():
		return api.Errorf(api.CodeUnavailable, "Paddock finds no SSH agent on this computer.").
			Then("Start one. If SSH_AUTH_SOCK was not set when Paddock started, quit Paddock and start it again.")
	}
	c.Edit(func(r *store.Sandbox) { r.Net, r.SSHAgent = cmp.Or(c.Net, r.Net), *cmp.Or(c.SSHAgent, &r.SSHAgent) })
	c.At(sandbox.Stored, func(context.Context) error { f.Relay.Reconsider(); return nil })
	return nil
}

// Greet tells the guest how hosts, registries and keys are reached.
func (f *Feature) Greet(hello *link.Hello) error {
	if !f.Sandbox.Can().Relay {
		return nil
	}
	record := f.Sandbox.Record()
	hello.CAs = f.Relay.Authorities()
	hello.Env = slices.Concat(hello.Env, record.Packages.Env, f.Access.Environment(record.Name), relay.Environment())
	if hello.Env = append(hello.Env, "BROWSER="+link.Browser); record.SSHAgent {
		hello.Env = append(hello.Env, "SSH_AUTH_SOCK="+link.SSHAgent)
	}
	return nil
}

// Linked implements sandbox.Feature.
func (f *Feature) Linked(_ context.Context, l *sandbox.Link) error {
	if f.Sandbox.Can().Relay {
		f.watchPorts(l)
		f.awaitRedirect() // or the first command would find no route
	}
	return nil
}

// Apply tells the guest which of the computer's ports answer on localhost inside.
func (f *Feature) Apply(ctx context.Context, l *sandbox.Link) error {
	if !f.Sandbox.Can().Relay {
		return nil
	}
	var taken []int
	defer f.taken.Store(&taken)
	return l.Call(ctx, link.OpLocal, f.Relay.LocalPorts(f.grant()), &taken)
}

// Stopped implements sandbox.Feature.
func (f *Feature) Stopped(bool) {
	f.awaitRedirect()
	f.noteRedirect(nil)
	f.taken.Store(nil)
	f.ports.Load().Close()
	f.Relay.End(f.Sandbox.Name)
}

// Removed implements sandbox.Feature.
func (f *Feature) Removed(context.Context) error {
	f.Stopped(true)
	f.Relay.Traffic.Flush() // or a namesake would inherit what is pending
	f.Relay.Rules.Forget(f.Sandbox.Name)
	return nil
}

// Keys ends a removed sandbox's grants. That writes to the disk, so it stands first in the list, and is called after all that makes room.
type Keys struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	Vault   *secret.Vault
}

// Removed implements sandbox.Feature.
func (k *Keys) Removed(context.Context) error { return k.Vault.Revoke(k.Sandbox.Name) }

// Describe implements sandbox.Feature.
func (f *Feature) Describe(status sandbox.Status, described *api.Sandbox) {
	described.Net, described.SSHAgent, described.Ports = status.Record.NetMode(), status.Record.SSHAgent, f.ports.Load().List()
	described.NetProblem = status.Record.NetProblem
}

// Traffic lists the hosts that the sandbox has wanted, the latest first.
func (f *Feature) Traffic() ([]api.Traffic, error) {
	if !f.Sandbox.Can().Relay {
		return nil, errHost
	}
	return f.Relay.Hosts(f.grant())
}
