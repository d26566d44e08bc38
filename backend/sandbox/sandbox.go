package sandbox

import (
	"context"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/folder/share"
	"paddock/backend/link"
	"paddock/backend/store"
)

// Sandbox is one sandbox. Its methods may be called from any goroutine.
type Sandbox struct {
	Manager  *Manager
	ID, Name string
	// Awake is what keeps it from stopping for being idle.
	Awake Clock

	driver     Driver
	features   []Feature
	handlers   map[link.Op]link.Handler
	supervisor *Supervisor
	creating   atomic.Bool
	used       atomic.Bool
	saving     sync.Mutex // is held while the record is written, so that no edit is lost

	mu      sync.Mutex // guards the rest; nothing is called with it held
	record  store.Sandbox
	state   api.SandboxState
	reason  string
	link    *Link
	pause   *Pause
	removed bool
	// pausing is closed at the next pause.
	pausing chan struct{}
	// unsteady is open while the state is about to be known better, and callers had better wait.
	unsteady chan struct{}
	// interrupt cancels a create or a start that is under way.
	interrupt context.CancelFunc
	pending
}

// pending is what the Supervisor has yet to see to.
type pending struct {
	// inDoubt says that the engine has to be asked about the container, but not before askAt.
	inDoubt bool
	askAt   time.Time
	// unapplied says that the features have to be given the settings, and stale that the guest has to be greeted anew first.
	unapplied, stale bool
	// breaks counts the links in a row that ended soon after they were made.
	breaks int
}

// Status is a sandbox at one moment.
type Status struct {
	Record store.Sandbox
	State  api.SandboxState
	Reason string
	// Link is nil while there is none. One that is there need not answer: ask Running.
	Link *Link
	// Pause is set while the state is api.Paused.
	Pause   *Pause
	Removed bool
}

// Running reports whether the sandbox takes commands, over its Link.
func (s Status) Running() bool { return s.State == api.Running && s.Link != nil }

func (m *Manager) newSandbox(record store.Sandbox) *Sandbox {
	s := &Sandbox{
		Manager: m, ID: record.ID, Name: record.Name, driver: m.Engines.driver(record.Isolation), handlers: map[link.Op]link.Handler{},
		record: record, state: api.Preparing, pausing: make(chan struct{}),
	}
	s.supervisor = &Supervisor{Sandbox: s, requests: make(chan func()), news: make(chan struct{}, 1), ended: make(chan struct{})}
	s.features = m.features(s)
	return s
}

// Status never waits.
func (s *Sandbox) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	status := Status{Record: s.record, State: s.state, Reason: s.reason, Link: s.link, Removed: s.removed}
	if s.pause != nil && (s.state == api.Running || s.state == api.Paused) {
		status.State, status.Reason, status.Pause = api.Paused, s.pause.Reason.Error(), s.pause
	}
	return status
}

// Record is its settings, and all else that is stored of it.
func (s *Sandbox) Record() store.Sandbox { return s.Status().Record }

// Can says what its kind of engine can do, whether or not that answers just now.
func (s *Sandbox) Can() engine.Abilities { return s.driver.Abilities }

// Context ends with the service. Work that is to outlast its caller uses it.
func (s *Sandbox) Context() context.Context { return s.Manager.ctx }

// Announce tells clients that its description has changed.
func (s *Sandbox) Announce() { s.Manager.Changed() }

func (s *Sandbox) update(change func()) {
	s.mu.Lock()
	change()
	s.mu.Unlock()
	s.Announce()
}

func (s *Sandbox) setState(state api.SandboxState, cause error) {
	s.update(func() {
		if s.state, s.reason = state, ""; cause != nil {
			s.reason = api.AsError(cause).Error()
		}
	})
}

// Save changes its record, on disk first. The edit replaces what it changes: the record's lists and maps are shared with readers.
func (s *Sandbox) Save(edit func(*store.Sandbox)) error { return s.save(edit, nil) }

func (s *Sandbox) save(edit func(*store.Sandbox), rules []api.Rule) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	status := s.Status()
	if status.Removed {
		return errNotFound(s.Name)
	}
	edit(&status.Record)
	if err := s.Manager.Store.SaveSandbox(status.Record, rules...); err != nil {
		return err
	}
	s.update(func() { s.record = status.Record })
	return nil
}

// Note is Save for what need not be on disk before the next one.
func (s *Sandbox) Note(edit func(*store.Sandbox)) {
	s.saving.Lock()
	defer s.saving.Unlock()
	record := s.Record()
	edit(&record)
	s.update(func() { s.record = record })
}

// Describe says what clients see of it.
func (s *Sandbox) Describe() api.Sandbox {
	status := s.Status()
	record := status.Record
	described := api.Sandbox{
		Name: record.Name, Location: api.Local, State: status.State, Reason: status.Reason, Isolation: record.Isolation,
		Engine: record.Engine(), Project: record.Project, Workdir: s.Workdir(), Approval: record.Approval, Limits: record.Limits,
		CreatedAt: record.CreatedAt, Lifetime: describeLifetime(status), Kernel: record.KernelOn(runtime.GOOS),
	}
	for _, feature := range s.features {
		feature.Describe(status, &described)
	}
	return described
}

// Container is the name that its engine knows it by.
func (s *Sandbox) Container() string { return containerName(s.ID, s.Name) }

func containerName(id, name string) string { return "paddock-" + name + "-" + id }

func (s *Sandbox) hostname() string { return strings.ReplaceAll(s.Name, ".", "-") }

// Dir holds its own files on the computer, which go when it does.
func (s *Sandbox) Dir() string { return filepath.Join(s.Manager.Home.Data, "sandboxes", s.ID) }

// BootDir is what it sees, read-only, as link.BootDir.
func (s *Sandbox) BootDir() string { return filepath.Join(s.Dir(), "boot") }

// Inside is where it sees a shared folder's path.
func (s *Sandbox) Inside(path string) string {
	if !s.Can().Contain {
		return path
	}
	return share.Inside(share.SystemOf(path), path)
}

// Workdir is where its commands start.
func (s *Sandbox) Workdir() string { return s.Inside(s.Record().Folders[0].Path) }
