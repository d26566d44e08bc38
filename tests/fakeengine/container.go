//go:build unix

package fakeengine

import (
	"context"
	"encoding/json"
	"net"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/guest"
	"paddock/backend/link"
)

// container is guarded by its engine's lock. A nil one is missing.
type container struct {
	engine     *Engine
	spec       engine.Spec
	starts     int
	home       int64
	localPorts []int

	guest *listener
	end   context.CancelFunc
	conns []net.Conn
	// resumed is open while it is paused.
	resumed chan struct{}
}

func (c *container) running() bool { return c != nil && c.guest != nil && c.guest.life.Err() == nil }

func (c *container) start() {
	life, end := context.WithCancel(context.Background())
	own := &listener{life: life, conns: make(chan net.Conn)}
	c.guest, c.end, c.starts, c.localPorts = own, end, c.starts+1, nil
	go func() {
		defer end()
		guest.ServeOn(life, own, c.answer)
	}()
}

func (c *container) stop() {
	if c != nil && c.guest != nil {
		c.end()
		c.resume()
		c.cut()
	}
}

func (c *container) cut() {
	for _, conn := range c.conns {
		conn.Close()
	}
	c.conns = nil
}

func (c *container) resume() {
	if c != nil && c.resumed != nil {
		close(c.resumed)
		c.resumed = nil
	}
}

func (c *container) dial() net.Conn {
	outer, inner := net.Pipe()
	c.conns = append(c.conns, inner)
	go func(to *listener) {
		select {
		case to.conns <- freezable{inner, c}:
		case <-to.life.Done():
			inner.Close()
		}
	}(c.guest)
	return outer
}

// answer stands in for the part of a guest that needs a network of its own: nothing listens, and no agent reports.
func (c *container) answer(stream *link.Stream, request link.Request) error {
	switch request.Op {
	case link.OpLocal:
		var ports []int
		if err := json.Unmarshal(request.Args, &ports); err != nil {
			return err
		}
		c.engine.mu.Lock()
		c.localPorts = ports
		c.engine.mu.Unlock()
		return stream.Reply([]int{})
	case link.OpPorts:
		if err := stream.SendJSON(api.ChannelStdout, []link.Listener{}); err != nil {
			return err
		}
	}
	<-stream.UntilPeerLeaves(context.Background()).Done()
	return nil
}

// freezable holds back what a paused guest is sent.
type freezable struct {
	net.Conn
	of *container
}

func (f freezable) Read(buffer []byte) (int, error) {
	n, err := f.Conn.Read(buffer)
	f.of.engine.mu.Lock()
	resumed := f.of.resumed
	f.of.engine.mu.Unlock()
	if resumed != nil {
		<-resumed
	}
	return n, err
}

// listener takes connections for as long as one guest lives.
type listener struct {
	life  context.Context
	conns chan net.Conn
}

func (l *listener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.life.Done():
		return nil, net.ErrClosed
	}
}

func (*listener) Close() error   { return nil }
func (*listener) Addr() net.Addr { return &net.UnixAddr{} }
