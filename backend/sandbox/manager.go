// Package sandbox is the lifecycle: it creates, starts, changes, stops and removes sandboxes, and keeps the link to each one's guest.
//
// A Manager finds, creates and lists. Each Sandbox has one Supervisor, a goroutine that makes all changes of its state, one at a
// time. Everything else about a sandbox is a Feature, in a package below this one.
package sandbox

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"paddock/backend/agent/approval"
	"paddock/backend/agent/chat"
	"paddock/backend/api"
	"paddock/backend/engine/launch"
	"paddock/backend/home"
	"paddock/backend/store"
)

// Parts are what a Manager is made of.
type Parts struct {
	Home      home.Home
	Store     *store.Store
	Engines   *Engines
	Loader    *launch.Loader
	Approvals *approval.Queue
	// Changed is called when there is news for clients.
	Changed func()
}

// Manager holds the sandboxes of this computer.
type Manager struct {
	Parts
	// Chat is the built-in agent, which works in these sandboxes. It is set before Load.
	Chat *chat.Agent

	ctx       context.Context
	close     context.CancelFunc
	features  func(*Sandbox) []Feature
	leftovers *leftovers

	mu        sync.Mutex          // guards sandboxes
	sandboxes map[string]*Sandbox // by lower-case name
}

// NewManager returns one that has no sandboxes until Load.
func NewManager(parts Parts) *Manager {
	m := &Manager{Parts: parts, sandboxes: map[string]*Sandbox{}}
	m.ctx, m.close = context.WithCancel(context.Background())
	m.leftovers = &leftovers{ctx: m.ctx, store: parts.Store, engines: parts.Engines}
	return m
}

// Load reads the stored sandboxes, and gives each of them, and each new one, the features that are made for it.
// In the background it reconnects to those that run, and clears away those that an earlier service left half made.
func (m *Manager) Load(features func(*Sandbox) []Feature) error {
	m.features = features
	records, err := m.Store.Sandboxes()
	if err != nil {
		return err
	}
	if err := m.leftovers.resume(); err != nil {
		return err
	}
	for _, record := range records {
		s := m.newSandbox(record)
		if record.Phase == store.Creating && s.Can().Contain {
			if err := m.leftovers.add(record, engineTimeout); err != nil {
				return err
			}
		}
		if err := m.add(s); err != nil {
			return err
		}
	}
	for _, s := range m.All() {
		for _, feature := range s.features {
			feature.Loaded()
		}
		s.doubt(0)
		go s.supervisor.run()
	}
	return nil
}

// Context ends when the Manager is closed.
func (m *Manager) Context() context.Context { return m.ctx }

// Close lets go of the sandboxes, which run on.
func (m *Manager) Close() {
	m.close()
	for _, s := range m.All() {
		s.disconnect()
	}
}

func (m *Manager) add(s *Sandbox) error {
	defer m.Changed()
	m.mu.Lock()
	defer m.mu.Unlock()
	key := strings.ToLower(s.Name)
	if other := m.sandboxes[key]; other != nil {
		return ErrTaken(other.Name)
	}
	m.sandboxes[key] = s
	return nil
}

func (m *Manager) drop(s *Sandbox) {
	m.mu.Lock()
	delete(m.sandboxes, strings.ToLower(s.Name))
	m.mu.Unlock()
	s.update(func() { s.removed = true })
}

// ErrTaken is the refusal of a name that a sandbox has.
func ErrTaken(name string) error {
	return api.Errorf(api.CodeConflict, "A sandbox named %s exists already.", name).
		Then("Choose another name, or remove it with `paddock rm %s`.", name)
}

func errNotFound(name string) error {
	return api.Errorf(api.CodeNotFound, "There is no sandbox named %.80q.", name).Then("List them with `paddock ls`.")
}

// Find returns the sandbox of that name, in any letter case.
func (m *Manager) Find(name string) (*Sandbox, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.sandboxes[strings.ToLower(name)]; s != nil {
		return s, nil
	}
	return nil, errNotFound(name)
}

// All returns the sandboxes in the order of their names.
func (m *Manager) All() (all []*Sandbox) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, key := range slices.Sorted(maps.Keys(m.sandboxes)) {
		all = append(all, m.sandboxes[key])
	}
	return all
}

// List describes all sandboxes as they are this moment.
func (m *Manager) List() []api.Sandbox {
	list := []api.Sandbox{}
	for _, s := range m.All() {
		list = append(list, s.Describe())
	}
	return list
}

// Get describes one sandbox.
func (m *Manager) Get(name string) (api.Sandbox, error) {
	s, err := m.Find(name)
	if err != nil {
		return api.Sandbox{}, err
	}
	return s.Describe(), nil
}

// AwaitKnown waits briefly for reconnections, so that a list made next is not stale.
func (m *Manager) AwaitKnown(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	for _, s := range m.All() {
		if !s.creating.Load() {
			_ = s.AwaitSteady(ctx) // the list then says what is known
		}
	}
}

// StopAll stops every sandbox, and gives up those that are being created.
func (m *Manager) StopAll() error {
	all := m.All()
	errs := make([]error, len(all))
	var stops sync.WaitGroup
	for i, s := range all {
		stops.Go(func() {
			if _, err := s.Stop(); !api.HasCode(err, api.CodeNotFound) {
				errs[i] = err
			}
		})
	}
	stops.Wait()
	return errors.Join(errs...)
}

// Refresh has sandboxes take up what has changed outside their own settings, such as keys, and waits briefly for those that run.
func Refresh(ctx context.Context, sandboxes ...*Sandbox) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), applyTimeout)
	defer cancel()
	var refreshes sync.WaitGroup
	for _, s := range sandboxes {
		if s.MarkStale(); s.Status().Running() {
			refreshes.Go(func() { _ = s.send(ctx, func(v *Supervisor) error { v.tend(); return nil }) }) // else it follows later
		}
	}
	refreshes.Wait()
}
