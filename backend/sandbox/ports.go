package sandbox

import (
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"sync"
	"time"

	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/network/port"
)

const (
	// A guest cannot make the computer open and close ports faster than this.
	reportPause = 20 * time.Millisecond
	// Nor can it hold up its sandbox's start for longer than this.
	reportPatience = 2 * time.Second
	// A login's address is stale by then.
	pagePatience = 15 * time.Minute
	maxPages     = 5
)

func (m *Manager) ports(b *box) []api.Port { return b.network.ports.Load().List() }

// watchPorts returns with the first report, so that a new service does not list a sandbox without its servers.
func (m *Manager) watchPorts(b *box, session *link.Session) {
	ports := m.parts.Ports.Attach(func(inside int) (net.Conn, error) {
		b.awake.Touch()
		stream, err := session.Open(link.OpDial, inside)
		if err != nil {
			return nil, err
		}
		return stream.Pipe(), nil
	})
	ports.Manual = m.read(b).record.ForDevice
	b.network.ports.Swap(ports).Close()
	reported := make(chan struct{})
	heard := sync.OnceFunc(func() { close(reported) })
	go func() {
		defer heard()
		defer ports.Close()
		stream, err := session.Open(link.OpPorts, nil)
		if err != nil {
			return
		}
		defer stream.Close()
		for ; ; time.Sleep(reportPause) {
			var listeners []link.Listener
			if _, report, err := stream.Receive(); err != nil || json.Unmarshal(report, &listeners) != nil {
				return
			}
			ports.Report(listeners)
			heard()
		}
	}()
	select {
	case <-reported:
	case <-time.After(reportPatience):
	}
}

// ChangePort starts or stops the forwarding of a server's port.
func (m *Manager) ChangePort(ctx context.Context, name string, inside int, change api.ChangePort) (api.Port, error) {
	b, s, err := m.running(ctx, name)
	if err != nil {
		return api.Port{}, err
	}
	if s.record.Isolation == api.Host {
		return api.Port{}, errHostNetwork
	}
	return b.network.ports.Load().Set(inside, change.Forward)
}

// offerPage raises a card for an address that a sandbox wants opened. Only the client that gets the click opens it.
func (m *Manager) offerPage(b *box, address string) error {
	page, err := port.ParsePage(address)
	if err != nil {
		return err
	}
	s, ports, waiting := m.read(b), b.network.ports.Load(), 0
	if s.session == nil || ports == nil {
		return link.ErrBroken
	}
	if _, again := b.network.pages.LoadOrStore(address, nil); again {
		return nil
	}
	for range b.network.pages.Range {
		waiting++
	}
	if waiting > maxPages {
		b.network.pages.Delete(address)
		return api.Errorf(api.CodeConflict, "%d addresses of this sandbox wait for the user already.", maxPages).Then("Try again when some are answered.")
	}
	go func() {
		defer b.network.pages.Delete(address)
		ctx, cancel := context.WithTimeout(m.ctx, pagePatience)
		defer cancel()
		_, err := m.decide(ctx, s.session, approval.Request{
			Sandbox: s.record.Name, Requester: "A program", Kind: api.KindURL, Action: "open a web page", Subject: address,
			Reason: page.Reason(), Accept: "Open in browser", Refuse: "Dismiss",
			Act: func(allowed bool) (string, error) {
				if !allowed {
					return "", nil
				}
				return ports.Prepare(page)
			},
		})
		if err != nil {
			slog.Info("an address was withdrawn", "sandbox", s.record.Name, "why", err)
		}
	}()
	return nil
}
