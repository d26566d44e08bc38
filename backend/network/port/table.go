// Package port forwards the servers that listen in sandboxes to this computer's loopback.
package port

import (
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"sync"
	"sync/atomic"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/text/visible"
)

// A guest is not trusted to report few.
const (
	maxListed    = 256
	maxForwarded = 64 // without a click
	maxProgram   = 80
)

// Table holds the forwarded ports of all sandboxes.
type Table struct {
	// Reserved reports whether a port of the computer must never lead into a sandbox.
	Reserved func(port int) bool
	// Changed is called when there is news for clients. It must not call the Table.
	Changed func()

	mu         sync.Mutex      // guards byHostPort, and all that is in each Sandbox
	byHostPort map[int]*server // by the computer's port
}

// Sandbox is the servers of one sandbox, for as long as its link lasts.
type Sandbox struct {
	// Manual forwards nothing without a click. Set it before the first Report.
	Manual bool

	table   *Table
	dial    func(port int) (net.Conn, error)
	carried atomic.Int32 // open connections
	servers map[int]*server
	// Both outlive a server, which may only be restarting.
	chosen   map[int]bool // whether the person wants it forwarded
	hostPort map[int]int
	closed   bool
}

type server struct {
	link.Listener
	sandbox  *Sandbox
	listener *listener // nil while it is not forwarded
	reason   string
}

// Attach starts a sandbox's list. Dial connects to a port inside it.
func (t *Table) Attach(dial func(port int) (net.Conn, error)) *Sandbox {
	return &Sandbox{table: t, dial: dial, servers: map[int]*server{}, chosen: map[int]bool{}, hostPort: map[int]int{}}
}

// Forwarded reports whether a port of the computer leads into a sandbox.
func (t *Table) Forwarded(port int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byHostPort[port] != nil
}

func (s *Sandbox) change(change func() error) error {
	defer s.table.Changed()
	s.table.mu.Lock()
	defer s.table.mu.Unlock()
	return change()
}

// Report takes all that listens inside now.
func (s *Sandbox) Report(listeners []link.Listener) {
	_ = s.change(func() error {
		listed := map[int]link.Listener{}
		for _, listener := range listeners {
			if listener.Port > 0 && listener.Port < 1<<16 && len(listed) < maxListed && !s.closed {
				program := []rune(visible.Text(listener.Program[:min(len(listener.Program), 4*maxProgram)]))
				listed[listener.Port] = link.Listener{Port: listener.Port, Program: string(program[:min(len(program), maxProgram)])}
			}
		}
		for port, gone := range s.servers {
			if _, still := listed[port]; !still {
				gone.shut(false)
				delete(s.servers, port)
			}
		}
		for _, port := range slices.Sorted(maps.Keys(listed)) {
			if s.servers[port] == nil {
				s.servers[port] = &server{Listener: listed[port], sandbox: s}
				s.servers[port].offer()
			}
			s.servers[port].Listener = listed[port]
		}
		return nil
	})
}

// offer forwards a new server, unless that needs a click.
func (v *server) offer() {
	wanted, chosen := v.sandbox.chosen[v.Port]
	switch service := wellKnown(v.Port); {
	case chosen && !wanted:
		v.reason = "You turned its forwarding off."
	case !chosen && v.sandbox.Manual:
		v.reason = "Another computer made this sandbox, and has its ports."
	case !chosen && service != "":
		v.reason = fmt.Sprintf("Programs on this computer expect %s on this port, and would trust the sandbox's in its place.", service)
	case !chosen && v.sandbox.forwarded() >= maxForwarded:
		v.reason = fmt.Sprintf("Paddock forwards %d ports of a sandbox by itself.", maxForwarded)
	default:
		_ = v.forward() // its reason says what failed
	}
}

func (s *Sandbox) forwarded() (count int) {
	for _, v := range s.servers {
		if v.listener != nil {
			count++
		}
	}
	return count
}

// forward opens the same port on the computer, or else the one that it had before, or else any.
func (v *server) forward() (err error) {
	for _, port := range []int{v.Port, v.sandbox.hostPort[v.Port], 0} {
		if err = v.open(port); err == nil {
			return nil
		}
	}
	v.reason = fmt.Sprintf("No port of this computer could be opened: %v.", err)
	return api.Errorf(api.CodeUnavailable, "%s", v.reason).Then("Close some programs, and try again.")
}

func (v *server) open(port int) error {
	t, inside := v.sandbox.table, v.Port
	if t.byHostPort[port] != nil || port != 0 && t.Reserved(port) {
		return errTaken
	}
	opened, err := openListener(port, func(ctx context.Context, conn net.Conn) { v.sandbox.carry(ctx, conn, inside) })
	if err != nil {
		return err
	}
	v.shut(false)
	if t.byHostPort == nil {
		t.byHostPort = map[int]*server{}
	}
	v.listener, v.reason, t.byHostPort[opened.port] = opened, "", v
	if opened.port != v.Port {
		v.reason, v.sandbox.hostPort[v.Port] = fmt.Sprintf("Port %d of this computer is taken.", v.Port), opened.port
	}
	return nil
}

// shut frees the computer's port. Unless cut is set, replies that are on their way still arrive.
func (v *server) shut(cut bool) {
	if v.listener != nil {
		v.listener.close(cut)
		delete(v.sandbox.table.byHostPort, v.listener.port)
		v.listener = nil
	}
}

// Set starts or stops the forwarding of a port, as the person chose.
func (s *Sandbox) Set(port int, forward bool) (described api.Port, err error) {
	err = s.change(func() (err error) {
		v := s.servers[port]
		if v == nil {
			return api.Errorf(api.CodeNotFound, "Nothing listens on port %d in that sandbox.", port).Then("Start its server, and try again.")
		}
		if s.chosen[port] = forward; !forward {
			v.shut(true)
			v.offer()
		} else if v.listener == nil {
			err = v.forward()
		}
		described = v.describe()
		return err
	})
	return described, err
}

func (v *server) describe() api.Port {
	described := api.Port{Port: v.Port, Program: v.Program, Reason: v.reason}
	if v.listener != nil {
		described.HostPort, described.URL = v.listener.port, fmt.Sprintf("http://localhost:%d", v.listener.port)
	}
	return described
}

// List describes the servers, by port. A nil Sandbox has none.
func (s *Sandbox) List() []api.Port {
	list := []api.Port{}
	if s == nil {
		return list
	}
	s.table.mu.Lock()
	defer s.table.mu.Unlock()
	for _, port := range slices.Sorted(maps.Keys(s.servers)) {
		list = append(list, s.servers[port].describe())
	}
	return list
}

// Close frees all of a sandbox's ports, for good.
func (s *Sandbox) Close() {
	if s == nil {
		return
	}
	_ = s.change(func() error {
		for _, v := range s.servers {
			v.shut(true)
		}
		clear(s.servers)
		s.closed = true
		return nil
	})
}
