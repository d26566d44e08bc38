package network

import (
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"slices"
	"sync"
	"time"

	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/network/port"
	"paddock/backend/sandbox"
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

// InUse reports whether a forwarded port has a connection.
func (f *Feature) InUse() bool { return f.ports.Load().InUse() }

// watchPorts returns with the first report, so that a new service does not list a sandbox without its servers.
func (f *Feature) watchPorts(l *sandbox.Link) {
	ports := f.Ports.Attach(func(inside int) (net.Conn, error) {
		f.Sandbox.Awake.Touch()
		stream, err := l.Open(link.OpDial, inside)
		if err != nil {
			return nil, err
		}
		return stream.Pipe(), nil
	})
	ports.Manual = f.Sandbox.Record().ForDevice
	f.ports.Swap(ports).Close()
	reported := make(chan struct{})
	heard := sync.OnceFunc(func() { close(reported) })
	go func() {
		defer heard()
		defer ports.Close()
		stream, err := l.Open(link.OpPorts, nil)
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
func (f *Feature) ChangePort(ctx context.Context, inside int, change api.ChangePort) (api.Port, error) {
	_, release, err := f.Sandbox.Use(ctx)
	if err != nil {
		return api.Port{}, err
	}
	defer release()
	if !f.Sandbox.Can().Relay {
		return api.Port{}, errHost
	}
	return f.ports.Load().Set(inside, change.Forward)
}

// Dial connects to a server that listens inside. The sandbox is not idle until the connection is closed.
func (f *Feature) Dial(ctx context.Context, inside int) (net.Conn, error) {
	l, release, err := f.Sandbox.Use(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(f.ports.Load().List(), func(listening api.Port) bool { return listening.Port == inside }) {
		release()
		return nil, api.Errorf(api.CodeNotFound, "Nothing listens on port %d in that sandbox.", inside).Then("Start its server, and try again.")
	}
	stream, err := l.Open(link.OpDial, inside)
	if err != nil {
		release()
		return nil, err
	}
	return heldPipe{stream.Pipe(), release}, nil
}

// heldPipe calls release when it is closed.
type heldPipe struct {
	*link.Pipe
	release func()
}

func (p heldPipe) Close() error {
	defer p.release()
	return p.Pipe.Close()
}

// offerPage raises a card for an address that the sandbox wants opened. Only the client that gets the click opens it.
func (f *Feature) offerPage(address string) error {
	page, err := port.ParsePage(address)
	if err != nil {
		return err
	}
	l, ports, waiting := f.Sandbox.Status().Link, f.ports.Load(), 0
	if l == nil || ports == nil {
		return link.ErrBroken
	}
	if _, again := f.pages.LoadOrStore(address, nil); again {
		return nil
	}
	for range f.pages.Range {
		waiting++
	}
	if waiting > maxPages {
		f.pages.Delete(address)
		return api.Errorf(api.CodeConflict, "%d addresses of this sandbox wait for the user already.", maxPages).
			Then("Try again when some are answered.")
	}
	go func() {
		defer f.pages.Delete(address)
		ctx, cancel := context.WithTimeout(l.Context, pagePatience)
		defer cancel()
		_, err := f.Sandbox.Manager.Approvals.Decide(ctx, approval.Request{
			Sandbox: f.Sandbox.Name, Requester: "A program", Kind: api.KindURL, Action: "open a web page", Subject: address,
			Reason: page.Reason(), Accept: "Open in browser", Refuse: "Dismiss",
			Act: func(allowed bool) (string, error) {
				if !allowed {
					return "", nil
				}
				return ports.Prepare(page)
			},
		})
		if err != nil {
			slog.Info("an address was withdrawn", "sandbox", f.Sandbox.Name, "why", err)
		}
	}()
	if f.Sandbox.Record().Unattended {
		return api.Errorf(api.CodeForbidden, "Paddock opens no web page for this sandbox: it is unattended.").Then("%s", api.UnattendedAdvice)
	}
	return nil
}
