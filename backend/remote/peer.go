package remote

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"paddock/backend/api"
	"paddock/backend/network/port"
	"paddock/backend/remote/resumable"
)

// Peer is one remote.
type Peer struct {
	Name     string
	registry *Registry
	http     *http.Transport
	ctx      context.Context // ends when it is removed
	end      context.CancelFunc
	running  sync.Mutex // held by run

	// Each holds one nudge: to connect now, and to ask the server for its state.
	hurry, asking chan struct{}
	remembered    []byte // only run touches it

	mu      sync.Mutex // guards status and changed
	status  status
	changed chan struct{} // closed, and made anew, at each change

	forwarding sync.Mutex // guards ports
	ports      map[string]*port.Sandbox
}

// status is replaced in parts, and no part is changed in place, so a copy can be read freely.
type status struct {
	record  record
	added   bool
	state   api.RemoteState
	step    string     // while it connects
	problem *api.Error // while it is unreachable or refused
	notice  string
	// begun and ended count the attempts to connect.
	begun, ended int
	session      *resumable.Session
	connected    context.Context // ends with the connection
	heard        Report
	asked        int
}

func (r *Registry) newPeer(stored record) *Peer {
	p := &Peer{
		Name: stored.Name, registry: r, hurry: make(chan struct{}, 1), asking: make(chan struct{}, 1), changed: make(chan struct{}),
		status: status{record: stored, state: api.RemoteConnecting}, ports: map[string]*port.Sandbox{},
	}
	p.ctx, p.end = context.WithCancel(context.Background())
	p.http = p.newTransport()
	p.recall()
	return p
}

// close returns once nothing of the remote runs any more.
func (p *Peer) close() {
	p.end()
	p.running.Lock()
	defer p.running.Unlock()
}

func (p *Peer) read() status {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.status
}

func (p *Peer) update(change func(*status)) {
	defer p.registry.Changed()
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.status)
	close(p.changed)
	p.changed = make(chan struct{})
}

// await returns the first status that has arrived, or the latest with an error.
func (p *Peer) await(ctx context.Context, arrived func(status) bool) (status, error) {
	for {
		p.mu.Lock()
		s, changed := p.status, p.changed
		p.mu.Unlock()
		if arrived(s) {
			return s, nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return s, ctx.Err()
		case <-p.ctx.Done():
			return s, api.Errorf(api.CodeNotFound, "The remote %s was removed.", p.Name).Then("Add it again with `paddock remote add`.")
		}
	}
}

// Describe tells how the remote is.
func (p *Peer) Describe() api.Remote { return p.describe(p.read()) }

func (p *Peer) describe(s status) api.Remote {
	there := s.heard.State
	described := api.Remote{
		Name: p.Name, Address: s.record.Address, State: s.state, Reason: s.step, Version: there.Service.Version,
		Notice: s.notice, Allows: s.heard.Allows,
		Service: there.Service, Settings: there.Settings, Agents: there.Agents, Keys: there.Keys, Revisions: there.Revisions,
		Remedy: there.Remedy,
	}
	if s.record.isCluster() { // its pod has no folder or shell that is worth offering, and says so if it is asked for one
		described.Service.Cluster, described.Allows.Folders, described.Allows.Host = true, false, false
	}
	if s.problem != nil {
		described.Reason = s.problem.Error()
	}
	if here := p.registry.Release.Version; described.Version != "" && described.Version != here {
		described.Mismatch = fmt.Sprintf("The versions differ: %s runs Paddock %s, and this computer %s. Update the older one; "+
			"until then its newer features are missing.",
			p.Name, described.Version, here)
	}
	return described
}

// absence says why a remote that is not connected takes no call.
func (p *Peer) absence(s status) *api.Error {
	switch {
	case s.state == api.RemoteRefused:
		return api.Errorf(api.CodeForbidden, "The remote %s cannot be used. %s", p.Name, s.problem.Message).Then("%s", s.problem.Next)
	case s.problem != nil:
		return api.Errorf(api.CodeUnavailable, "The remote %s is unreachable. %s", p.Name, s.problem.Message).Then("%s", s.problem.Next)
	case s.step != "":
		return api.Errorf(api.CodeUnavailable, "The remote %s is unreachable so far. %s", p.Name, s.step).Then("Paddock keeps trying.")
	}
	return api.Errorf(api.CodeUnavailable, "The remote %s is unreachable so far.", p.Name).Then("Paddock keeps trying.")
}

// Sandboxes are the remote's, as they were last heard of.
func (p *Peer) Sandboxes() []api.Sandbox { return p.sandboxes(p.read()) }

func (p *Peer) sandboxes(s status) []api.Sandbox {
	list := slices.Clone(s.heard.State.Sandboxes)
	for i := range list {
		if list[i].Ports = p.portsOf(list[i].Name).List(); s.state != api.RemoteConnected {
			list[i] = outOfReach(list[i], p.absence(s).Error())
		}
	}
	return list
}
