// Package sandbox is the one owner of a sandbox's state: it creates, starts,
// stops and removes sandboxes, and keeps the link to each one's guest alive.
package sandbox

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/agent"
	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/image"
	"paddock/backend/engine/launch"
	"paddock/backend/engine/podman/machine"
	"paddock/backend/folder/copies"
	"paddock/backend/folder/undo"
	"paddock/backend/git/guard"
	"paddock/backend/home"
	"paddock/backend/link"
	"paddock/backend/network/port"
	"paddock/backend/network/relay"
	"paddock/backend/network/secret"
	"paddock/backend/store"
)

// Parts are the features that a Manager composes.
type Parts struct {
	Home   home.Home
	Store  *store.Store
	Open   engine.Opener
	Host   engine.Runner
	Loader *launch.Loader
	Images *image.Manager
	Relay  *relay.Relay
	Ports  *port.Table
	Vault  *secret.Vault
	Access agent.Access
	Desk   *approval.Desk
	// VM is nil where Podman needs no machine.
	VM *machine.Keeper
	// Changed is called when there is news for clients.
	Changed func()
}

// Manager owns the sandboxes of this computer.
type Manager struct {
	parts   Parts
	ctx     context.Context // ends with the Manager
	close   context.CancelFunc
	sampler sampler
	mcp     mcpChanges
	history *undo.Keeper
	copies  *copies.Keeper
	git     *guard.Guard

	infos     sync.Map   // of engine.Engine to knownInfo
	abandoned sync.Mutex // guards the stored list of leftovers

	mu    sync.Mutex      // guards boxes and each one's status; nothing is called with it held
	boxes map[string]*box // by lower-case name
}

// box is one sandbox.
type box struct {
	// busy is held for the whole of a create, start, stop, change, remove or reconnect.
	busy    sync.Mutex
	chat    chatTurns
	network network
	setup   setupLog
	awake   awake
	agents  agentStatuses
	places  places
	// launched is true, under busy, while its guest is so new that no agent can have touched it.
	launched bool
	// unused is true from its start until a command, a terminal or a tool first runs in it.
	unused atomic.Bool
	status
}

type status struct {
	record  store.Sandbox
	state   api.SandboxState
	reason  string
	session *link.Session
	// breaks counts the links in a row that ended soon after they were made.
	breaks int
	usage  *api.Usage
	covers covers
	disk   diskState
	inner  innerEngine
	// addOnFailure is why an add-on was not installed at its last start.
	addOnFailure error
	// settled is closed unless the state is about to be known better.
	settled chan struct{}
	// abort cancels the sandbox's creation.
	abort   context.CancelFunc
	removed bool
}

// New loads the sandboxes, and in the background reconnects to those that run
// and clears away those that an earlier service left half made.
func New(parts Parts) (*Manager, error) {
	records, err := parts.Store.Sandboxes()
	if err != nil {
		return nil, err
	}
	m := &Manager{parts: parts, boxes: map[string]*box{}}
	m.ctx, m.close = context.WithCancel(context.Background())
	if err := m.openHistory(); err != nil {
		return nil, err
	}
	if err := m.openCopies(); err != nil {
		return nil, err
	}
	if err := m.openGit(); err != nil {
		return nil, err
	}
	if err := m.chaseLeftovers(); err != nil {
		return nil, err
	}
	for _, record := range records {
		if record.Phase == store.Creating && record.Isolation == api.Container {
			if err := m.abandon(record, engineTimeout); err != nil {
				return nil, err
			}
		}
		distrust(record)
		m.boxes[strings.ToLower(record.Name)] = &box{status: status{record: record, state: api.Preparing}}
	}
	for _, b := range m.all() {
		tried := m.unsettle(b)
		m.trackPlaces(b)
		go m.reconcile(b, tried)
	}
	return m, nil
}

// Close lets go of the sandboxes, which run on.
func (m *Manager) Close() {
	m.close()
	for _, b := range m.all() {
		m.disconnect(b)
	}
}

func (m *Manager) all() []*box {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.boxes))
}

func (m *Manager) find(name string) (*box, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if b := m.boxes[strings.ToLower(name)]; b != nil {
		return b, nil
	}
	return nil, notFound(name)
}

func notFound(name string) error {
	return api.Errorf(api.CodeNotFound, "There is no sandbox named %.80q.", name).Then("List them with `paddock ls`.")
}

func (m *Manager) read(b *box) status {
	m.mu.Lock()
	defer m.mu.Unlock()
	return b.status
}

func (m *Manager) update(b *box, change func(*status)) {
	m.mu.Lock()
	change(&b.status)
	m.mu.Unlock()
	m.parts.Changed()
}

// save changes a sandbox's record, on disk first. The caller holds b.busy.
func (m *Manager) save(b *box, change func(*store.Sandbox)) error {
	record := m.read(b).record
	change(&record)
	if err := m.parts.Store.SaveSandbox(record); err != nil {
		return err
	}
	m.update(b, func(s *status) { s.record = record })
	return nil
}

func (m *Manager) setState(b *box, state api.SandboxState, cause error) {
	m.update(b, func(s *status) {
		s.state, s.reason = state, ""
		if cause != nil {
			s.reason = api.AsError(cause).Error()
		}
	})
}

// List describes all sandboxes as they are this moment, by name.
func (m *Manager) List() []api.Sandbox {
	list := []api.Sandbox{}
	for _, b := range m.all() {
		list = append(list, m.describe(b))
	}
	slices.SortFunc(list, func(a, b api.Sandbox) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return list
}

// Settle waits briefly for reconnections, so that a list made next is not stale.
func (m *Manager) Settle(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for _, b := range m.all() {
		if s := m.read(b); s.abort == nil {
			select {
			case <-s.settled:
			case <-ctx.Done():
			}
		}
	}
}

// Get describes one sandbox.
func (m *Manager) Get(name string) (api.Sandbox, error) {
	b, err := m.find(name)
	if err != nil {
		return api.Sandbox{}, err
	}
	return m.describe(b), nil
}

// running returns a sandbox that takes commands, waiting for one that is starting or reconnecting.
func (m *Manager) running(ctx context.Context, name string) (*box, status, error) {
	b, err := m.find(name)
	if err != nil {
		return nil, status{}, err
	}
	m.resumeIfProtected(ctx, b)
	select {
	case <-m.read(b).settled:
	case <-ctx.Done():
		return nil, status{}, ctx.Err()
	}
	switch s, moved := m.read(b), m.checkPlaces(b); {
	case s.removed:
		return nil, s, notFound(name)
	case moved != nil:
		return nil, s, moved
	case s.state == api.Unreachable:
		return nil, s, api.Errorf(api.CodeUnavailable, "The sandbox %s is unreachable. %s", name, s.reason)
	case s.paused():
		return nil, s, errPaused(s)
	case s.session != nil:
		return b, s, nil
	default:
		return nil, s, api.Errorf(api.CodeConflict, "The sandbox %s is not running.", name).Then("Start it with `paddock start %s`.", name)
	}
}

// unsettle makes callers wait for a sandbox until the returned function is called.
func (m *Manager) unsettle(b *box) func() {
	settled := make(chan struct{})
	m.update(b, func(s *status) { s.settled = settled })
	return sync.OnceFunc(func() { close(settled) })
}
