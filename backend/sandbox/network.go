package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/network/port"
	"paddock/backend/network/relay"
	"paddock/backend/store"
)

var errHostNetwork = api.Errorf(api.CodeInvalid, "A sandbox with host isolation uses this computer's network as it is.").Then("Use a container to limit it.")

type network struct {
	ports  atomic.Pointer[port.Sandbox]
	pages  sync.Map   // the addresses that wait on a card
	locals sync.Mutex // keeps the lists that a guest gets in order
}

func netMode(record store.Sandbox) api.NetMode { return cmp.Or(record.Net, api.NetAsk) }

func (m *Manager) grant(b *box) relay.Grant {
	record := m.read(b).record
	definition, _ := agent.Find(record.Agent)
	var unasked []string
	if !b.agents.foremost().Busy() {
		unasked = definition.StartHosts
	}
	return relay.Grant{
		Sandbox: record.Name, Requester: "A program", Mode: netMode(record), Unasked: unasked,
		Registries: record.Packages.Hosts, AgentHosts: definition.Hosts, Secrets: m.parts.Vault.For(record.Name),
		FileSecrets: m.keysOf(b).RelayKeys(m.parts.Vault, record.Name),
	}
}

func (m *Manager) greetNetwork(record store.Sandbox, hello *link.Hello) {
	hello.CAs = m.parts.Relay.Authorities()
	hello.Env = append(slices.Concat(hello.Env, relay.Environment()), "BROWSER="+link.Browser)
	if record.SSHAgent {
		hello.Env = append(hello.Env, "SSH_AUTH_SOCK="+link.SSHAgent)
	}
	if identity := agent.GitIdentity(); identity != "" {
		hello.Seeds[".gitconfig"] = identity
	}
}

// serveNetwork forwards a sandbox's ports, in both directions, until its link ends.
func (m *Manager) serveNetwork(b *box, session *link.Session) {
	if m.read(b).record.Isolation == api.Container {
		m.watchPorts(b, session)
		m.sendLocals(b)
	}
}

// answerNetwork serves what a guest asks about the network.
func (m *Manager) answerNetwork(b *box, stream *link.Stream, request link.Request) error {
	var to link.Destination
	var lookup link.Lookup
	var address string
	switch {
	case request.Op == link.OpRelay && json.Unmarshal(request.Args, &to) == nil:
		m.parts.Relay.Serve(stream.Pipe(), to, func() relay.Grant { return m.grant(b) })
		return nil
	case request.Op == link.OpLookup && json.Unmarshal(request.Args, &lookup) == nil:
		return stream.Reply(m.parts.Relay.Lookup(m.ctx, m.grant(b), lookup))
	case request.Op == link.OpSSHAgent:
		relay.ServeSSHAgent(stream.Pipe(), func() bool { return m.read(b).record.SSHAgent })
		return nil
	case request.Op == link.OpOpen && json.Unmarshal(request.Args, &address) == nil:
		if err := m.offerPage(b, address); err != nil {
			return err
		}
		return stream.Reply(nil)
	default:
		return api.Errorf(api.CodeForbidden, "A guest may not ask for %.40q.", request.Op)
	}
}

func checkNetworkChange(record store.Sandbox, change api.ChangeSandbox) error {
	granting := change.SSHAgent != nil && *change.SSHAgent
	switch {
	case record.Isolation == api.Host && (granting || change.Net != "" && change.Net != api.NetOpen):
		return errHostNetwork
	case granting && !relay.HasSSHAgent():
		return api.Errorf(api.CodeUnavailable, "Paddock finds no SSH agent on this computer.").
			Then("Start one. If SSH_AUTH_SOCK was not set when Paddock started, quit Paddock and start it again.")
	}
	return nil
}

// endNetwork runs once a sandbox has stopped.
func (m *Manager) endNetwork(b *box) {
	b.network.ports.Load().Close()
	m.parts.Relay.End(m.read(b).record.Name)
}

// forgetNetwork runs once a sandbox is removed.
func (m *Manager) forgetNetwork(b *box) {
	m.endNetwork(b)
	m.parts.Relay.Traffic.Flush() // or a namesake would inherit what is pending
	m.parts.Relay.Rules.Forget(m.read(b).record.Name)
}

// sendLocals tells a guest which of the computer's ports answer on localhost inside, and returns those that it cannot take.
func (m *Manager) sendLocals(b *box) (taken []int) {
	b.network.locals.Lock()
	defer b.network.locals.Unlock()
	if s := m.read(b); s.session != nil && s.record.Isolation == api.Container {
		ctx, cancel := context.WithTimeout(m.ctx, 10*time.Second)
		defer cancel()
		if err := s.session.Call(ctx, link.OpLocal, m.parts.Relay.LocalPorts(m.grant(b)), &taken); err != nil {
			slog.Warn("a sandbox keeps its old local ports until it reconnects", "error", err)
		}
	}
	return taken
}
