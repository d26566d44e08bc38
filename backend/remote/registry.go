// Package remote is a device's side of the servers that it has added. It keeps
// a session to each, mirrors its state, and makes its ports this computer's.
//
// A server is not trusted: all that it sends is bounded and vetted, and it is never asked where to read or write.
package remote

import (
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"paddock/backend/api"
	"paddock/backend/home"
	"paddock/backend/network/port"
)

// Registry holds the remotes. Set its fields, and call Start.
type Registry struct {
	Home    home.Home
	Release home.Release
	// Program is the path of paddock. Original opens it in this version, for SSH to put on a server of its kind.
	Program, Original string
	Ports             *port.Table
	// Changed is called when there is something new for clients. It must not call the Registry.
	Changed func()

	editing sync.Mutex // orders changes to the file
	damage  error      // of that file
	usage   atomic.Int32

	mu    sync.Mutex // guards peers
	peers []*Peer
}

// Start connects to the stored remotes, and waits for none of them.
func (r *Registry) Start() {
	var records []record
	if records, r.damage = r.loadRecords(); r.damage != nil {
		slog.Error("no remote is connected", "error", r.damage)
	}
	for _, stored := range records {
		p := r.newPeer(stored)
		p.update(func(s *status) { s.added = true })
		r.mu.Lock()
		r.peers = append(r.peers, p)
		r.mu.Unlock()
		go p.run()
	}
}

// Close leaves the remotes. Their sandboxes run on.
func (r *Registry) Close() {
	for _, p := range r.all() {
		p.close()
	}
}

func (r *Registry) all() []*Peer {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.peers)
}

// Find returns the remote of that name, in any case.
func (r *Registry) Find(name string) (*Peer, error) {
	for _, p := range r.all() {
		if strings.EqualFold(p.Name, name) {
			return p, nil
		}
	}
	if r.damage != nil {
		return nil, r.damage
	}
	return nil, api.Errorf(api.CodeNotFound, "There is no remote named %.80q.", name).
		Then("See those that are with `paddock remote ls`, or add it with `paddock remote add`.")
}

// List describes the remotes.
func (r *Registry) List() ([]api.Remote, error) {
	list := []api.Remote{}
	for _, p := range r.all() {
		list = append(list, p.Describe())
	}
	return list, r.damage
}

// Merge adds the remotes, with their sandboxes, approvals and jobs, to this computer's state.
func (r *Registry) Merge(state *api.State) {
	for _, p := range r.all() {
		s := p.read()
		// One that stands in for a refused namesake has the same sandboxes, until that is dropped.
		twin := slices.ContainsFunc(state.Remotes, func(other api.Remote) bool { return other.Name == p.Name })
		if state.Remotes = append(state.Remotes, p.describe(s)); twin {
			continue
		}
		state.Sandboxes = append(state.Sandboxes, p.sandboxes(s)...)
		state.Jobs = append(state.Jobs, s.heard.State.Jobs...)
		if s.state == api.RemoteConnected { // or they could not be answered
			state.Approvals = append(state.Approvals, s.heard.State.Approvals...)
		}
	}
	slices.SortStableFunc(state.Approvals, func(a, b api.Approval) int { return a.CreatedAt.Compare(b.CreatedAt) })
}

// WatchUsage has the servers sample their sandboxes' usage until stop is called.
func (r *Registry) WatchUsage() (stop func()) {
	count := func(watchers int32) {
		r.usage.Add(watchers)
		for _, p := range r.all() {
			nudge(p.asking)
		}
	}
	count(+1)
	return func() { count(-1) }
}

func nudge(wake chan struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
