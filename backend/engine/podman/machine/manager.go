package machine

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine/command"
)

const startTimeout = 10 * time.Minute

// Manager finds and starts the Podman machine, and stops one that it started.
type Manager struct {
	OS     string
	Runner command.Runner
	// Note is the file that says which machine Paddock started. It outlives a service that is killed.
	Note string
	// Booted tells when the computer started.
	Booted func() time.Time
	// UserHome and Data, the data folder, are what a new machine must see.
	UserHome, Data string

	changing sync.Mutex // lets one caller start or stop the machine
	known    atomic.Pointer[Machine]
}

// note tells one run of a machine from any later one, which the person began.
type note struct {
	Name     string    `json:"name"`
	LastStop time.Time `json:"lastStop"`
	Booted   time.Time `json:"booted"`
}

// Find looks the machine up afresh.
func (m *Manager) Find(ctx context.Context) (Machine, error) {
	machine, err := find(ctx, m.OS, m.Runner)
	if err == nil {
		m.known.Store(&machine)
	}
	return machine, err
}

// Endpoint returns the address of the running machine's engine, and the key to it. It starts nothing.
func (m *Manager) Endpoint(ctx context.Context) (endpoint, identity string, err error) {
	// Asking Podman takes two processes, and this is called before all that an engine does.
	if known := m.known.Load(); known != nil && known.Running && answers(ctx, known.Endpoint) {
		return known.Endpoint, known.Identity, nil
	}
	machine, err := m.Find(ctx)
	switch {
	case err != nil:
		return "", "", err
	case !machine.Running:
		return "", "", ErrStopped
	case !answers(ctx, machine.Endpoint):
		return "", "", api.Errorf(api.CodeNoEngine, "The Podman machine runs, but does not answer at %s.", machine.Endpoint).
			Then("Restart it with `podman machine stop` and `podman machine start`.")
	}
	return machine.Endpoint, machine.Identity, nil
}

func answers(ctx context.Context, endpoint string) bool {
	network, address := "unix", strings.TrimPrefix(endpoint, "unix://")
	if parsed, err := url.Parse(endpoint); err == nil && parsed.Scheme == "ssh" {
		network, address = "tcp", parsed.Host
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// Path returns where the machine last found has a path of the computer, or explains why it cannot see it.
func (m *Manager) Path(path string) (string, error) {
	known := m.known.Load()
	if known == nil {
		return "", ErrMissing
	}
	return known.translate(m.OS, resolve(path))
}

// Start starts the machine unless it runs, and notes that Paddock did.
func (m *Manager) Start(ctx context.Context, log io.Writer) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	machine, err := m.awaitStart(ctx)
	if err != nil || machine.Running {
		return err
	}
	// Before the start, which goes on if this service is killed.
	content, _ := json.Marshal(note{machine.Name, machine.lastStop, m.Booted()})
	if err := os.WriteFile(m.Note, content, 0o600); err != nil {
		return err
	}
	var said strings.Builder
	if err := m.Runner.Stream(ctx, machine.StartCommand(), io.MultiWriter(log, &said)); err != nil {
		_ = os.Remove(m.Note) // whoever gets it to start will own it
		lines := strings.Split(strings.TrimSpace(said.String()), "\n")
		return api.Errorf(api.CodeNoEngine, "The Podman machine did not start: %.400s (%v).", strings.TrimSpace(lines[len(lines)-1]), err).
			Then("Run `paddock doctor`, or `podman machine start` to see more.")
	}
	return nil
}

// awaitStart waits for a start that somebody else began. Podman goes on saying
// "starting" after one that was cut off, so this does not wait for ever.
func (m *Manager) awaitStart(ctx context.Context) (Machine, error) {
	for deadline := time.Now().Add(90 * time.Second); ; {
		machine, err := m.Find(ctx)
		if err != nil || !machine.Starting || time.Now().After(deadline) {
			return machine, err
		}
		select {
		case <-ctx.Done():
			return machine, ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

// Resize stops the machine, changes it and starts it again. One that was the person's stays theirs.
func (m *Manager) Resize(ctx context.Context, size Size, log io.Writer) error {
	machine, err := m.Find(ctx)
	if err != nil {
		return err
	}
	if machine.Running && !m.ours(machine) {
		defer os.Remove(m.Note)
	}
	if err := m.Runner.Stream(ctx, machine.StopCommand(), log); err != nil {
		return err
	}
	err = m.Runner.Stream(ctx, machine.ResizeCommand(size), log)
	return errors.Join(err, m.Start(ctx, log))
}

// Release stops the machine if Paddock started it, and only then.
func (m *Manager) Release(ctx context.Context) error {
	m.changing.Lock()
	defer m.changing.Unlock()
	if _, err := os.Stat(m.Note); os.IsNotExist(err) {
		return nil
	}
	machine, err := m.Find(ctx)
	if err == nil && machine.Running && m.ours(machine) {
		if _, err := m.Runner.Output(ctx, machine.StopCommand()); err != nil {
			return api.Errorf(api.CodeUnavailable, "The Podman machine did not stop: %v.", err).Then("Run `podman machine stop`.")
		}
	}
	return os.Remove(m.Note)
}

func (m *Manager) ours(machine Machine) bool {
	var noted note
	content, err := os.ReadFile(m.Note)
	// Windows works its boot time out from its uptime, so it wavers.
	return err == nil && json.Unmarshal(content, &noted) == nil && noted.Name == machine.Name &&
		noted.LastStop.Equal(machine.lastStop) && m.Booted().Sub(noted.Booted).Abs() < time.Minute
}
