package relay

import (
	"log/slog"
	"net"
	"strconv"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/store"
)

const (
	flushInterval = time.Second
	maxUnflushed  = 1000 // hosts
)

type trafficKey struct {
	sandbox string
	target  Target
}

// TrafficLog counts what each sandbox has had to do with each host.
type TrafficLog struct {
	store   *store.Store
	changed func()

	flushing sync.Mutex // keeps flushes in order
	mu       sync.Mutex // guards pending
	pending  map[trafficKey]*api.Traffic
}

func (l *TrafficLog) add(to trafficKey, change func(*api.Traffic)) {
	if to.sandbox == "" {
		return
	}
	l.mu.Lock()
	if l.pending == nil {
		l.pending = map[trafficKey]*api.Traffic{}
		time.AfterFunc(flushInterval, l.Flush)
	}
	entry := l.pending[to]
	if entry == nil {
		port, _ := strconv.Atoi(to.target.Port)
		entry = &api.Traffic{Sandbox: to.sandbox, Host: to.target.Host, Port: port}
		l.pending[to] = entry
	}
	entry.Last = time.Now()
	change(entry)
	full := len(l.pending) >= maxUnflushed
	l.mu.Unlock()
	if full {
		l.Flush()
	}
}

func (l *TrafficLog) record(to trafficKey, d decision) {
	l.add(to, func(entry *api.Traffic) {
		entry.Decision, entry.Rule = outcomeOf(d.verdict), d.rule
		if d.verdict == api.Allow {
			entry.Allowed++
		} else {
			entry.Denied++
		}
	})
}

func outcomeOf(verdict api.Verdict) api.Outcome {
	switch verdict {
	case api.Allow:
		return api.Allowed
	case api.Ask:
		return api.Withdrawn
	default:
		return api.Denied
	}
}

// Flush writes the counts to the store.
func (l *TrafficLog) Flush() {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.mu.Lock()
	var entries []api.Traffic
	for _, entry := range l.pending {
		entries = append(entries, *entry)
	}
	l.pending = nil
	l.mu.Unlock()
	if entries == nil {
		return
	}
	if err := l.store.AddTraffic(entries); err != nil {
		slog.Error("traffic was not logged", "error", err)
	}
	l.changed()
}

// List returns a sandbox's hosts, the latest first.
func (l *TrafficLog) List(sandbox string) ([]api.Traffic, error) {
	l.Flush()
	return l.store.Traffic(sandbox)
}

// Hosts is a sandbox's traffic, with what its rules now say of each host.
func (r *Relay) Hosts(grant Grant) ([]api.Traffic, error) {
	hosts, err := r.Traffic.List(grant.Sandbox)
	rules := r.Rules.For(grant)
	for i, host := range hosts {
		target := Target{host.Host, strconv.Itoa(host.Port)}
		if hosts[i].InForce = decide(grant.Mode, rules, target).verdict; r.isOwnAPI(target) {
			hosts[i].InForce = api.Deny
		}
	}
	return hosts, err
}

// metered is a connection to a host whose bytes are counted.
type metered struct {
	net.Conn
	traffic    *TrafficLog
	trafficKey trafficKey
	// forget takes it off its visit's list, which would grow for as long as a client keeps its own connection.
	forget func() bool
}

func (m *metered) Close() error {
	m.forget()
	return m.Conn.Close()
}

func (m *metered) Read(buffer []byte) (int, error) {
	n, err := m.Conn.Read(buffer)
	if n > 0 {
		m.traffic.add(m.trafficKey, func(entry *api.Traffic) { entry.Received += int64(n) })
	}
	return n, err
}

func (m *metered) Write(data []byte) (int, error) {
	n, err := m.Conn.Write(data)
	if n > 0 {
		m.traffic.add(m.trafficKey, func(entry *api.Traffic) { entry.Sent += int64(n) })
	}
	return n, err
}

func (m *metered) NetConn() net.Conn { return m.Conn }
