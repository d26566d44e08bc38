// Package resumable is the one connection between a device and a server. It carries
// any number of streams, which cost no round trip to open, and it survives the
// loss of the network: its streams go on where they were, with no byte lost or repeated.
package resumable

import (
	"errors"
	"io"
	"net"
	"sync/atomic"
	"time"

	"github.com/hashicorp/yamux"

	"paddock/backend/link/mux"
)

// ErrBroken ends the streams of a trunk that will not be resumed.
var ErrBroken = errors.New("the connection was lost")

// Trunk is either end. The device opens streams, and the server accepts them.
type Trunk struct {
	id      string
	line    *line
	carrier *mux.Carrier // the line, as the session has it
	session *yamux.Session
}

func config() *yamux.Config {
	c := yamux.DefaultConfig()
	// The line decides what is dead, and may rest for hours.
	c.EnableKeepAlive, c.ConnectionWriteTimeout, c.StreamOpenTimeout, c.StreamCloseTimeout = false, 2*Retention, 0, 0
	c.MaxStreamWindowSize, c.AcceptBacklog, c.LogOutput = 4<<20, 1024, io.Discard
	return c
}

func newTrunk(id string) *Trunk {
	l := newLine()
	return &Trunk{id: id, line: l, carrier: mux.Over(l)}
}

func newServerEnd(id string) *Trunk {
	t := newTrunk(id)
	t.session, _ = yamux.Server(t.carrier, config()) // the config is valid
	return t
}

func newDeviceEnd(id string) *Trunk {
	t, c := newTrunk(id), config()
	// A device closes a stream only when it wants no more of it, so a server that goes on is reset.
	c.StreamCloseTimeout = 2 * time.Second
	t.session, _ = yamux.Client(t.carrier, c) // the config is valid
	go func() {
		_, _ = t.session.Accept() // a server may open nothing
		t.Close()
	}()
	return t
}

// Open starts a stream.
func (t *Trunk) Open() (net.Conn, error) { return t.wrap(t.session.OpenStream()) }

// Accept makes the server's end a net.Listener.
func (t *Trunk) Accept() (net.Conn, error) { return t.wrap(t.session.AcceptStream()) }

// Addr is for net.Listener.
func (t *Trunk) Addr() net.Addr { return t.session.Addr() }

// Close ends the trunk and its streams for good.
func (t *Trunk) Close() error { return t.session.Close() }

// Closed reports whether the trunk has ended.
func (t *Trunk) Closed() bool { return t.session.IsClosed() }

// Detach lets go of the connection. The streams wait for the next.
func (t *Trunk) Detach() { t.line.detach() }

func (t *Trunk) wrap(inner *yamux.Stream, err error) (net.Conn, error) {
	if err != nil {
		return nil, ErrBroken
	}
	return &stream{Stream: mux.Stream{Stream: inner, Carrier: t.carrier}, trunk: t}, nil
}

// stream closes as a socket does: wholly, where yamux closes one direction.
type stream struct {
	mux.Stream
	trunk  *Trunk
	closed atomic.Bool
}

func (s *stream) Read(data []byte) (int, error) {
	if s.closed.Load() {
		return 0, net.ErrClosed
	}
	n, err := s.Stream.Read(data)
	if err != nil && s.trunk.Closed() {
		err = ErrBroken
	}
	return n, err
}

func (s *stream) Close() error {
	s.closed.Store(true)
	_ = s.SetReadDeadline(time.Now()) // wakes a Read
	return s.Stream.Close()
}
