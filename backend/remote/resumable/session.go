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

// ErrBroken ends the streams of a session that will not be resumed.
var ErrBroken = errors.New("the connection was lost")

// Session is either end. The device opens streams, and the server accepts them.
type Session struct {
	id      string
	line    *line
	carrier *mux.Carrier // the line, as yamux has it
	streams *yamux.Session
}

func config() *yamux.Config {
	c := yamux.DefaultConfig()
	// The line decides what is dead, and may rest for hours.
	c.EnableKeepAlive, c.ConnectionWriteTimeout, c.StreamOpenTimeout, c.StreamCloseTimeout = false, 2*Retention, 0, 0
	c.MaxStreamWindowSize, c.AcceptBacklog, c.LogOutput = 4<<20, 1024, io.Discard
	return c
}

func newSession(id string) *Session {
	l := newLine()
	return &Session{id: id, line: l, carrier: mux.Over(l)}
}

func newServerEnd(id string) *Session {
	t := newSession(id)
	t.streams, _ = yamux.Server(t.carrier, config()) // the config is valid
	return t
}

func newDeviceEnd(id string) *Session {
	t, c := newSession(id), config()
	// A device closes a stream only when it wants no more of it, so a server that goes on is reset.
	c.StreamCloseTimeout = 2 * time.Second
	t.streams, _ = yamux.Client(t.carrier, c) // the config is valid
	go func() {
		_, _ = t.streams.Accept() // a server may open nothing
		t.Close()
	}()
	return t
}

// Open starts a stream.
func (t *Session) Open() (net.Conn, error) { return t.wrap(t.streams.OpenStream()) }

// Accept makes the server's end a net.Listener.
func (t *Session) Accept() (net.Conn, error) { return t.wrap(t.streams.AcceptStream()) }

// Addr is for net.Listener.
func (t *Session) Addr() net.Addr { return t.streams.Addr() }

// Close ends the session and its streams for good.
func (t *Session) Close() error { return t.carrier.End(t.streams) }

// Closed reports whether the session has ended.
func (t *Session) Closed() bool { return t.streams.IsClosed() }

// Detach lets go of the connection. The streams wait for the next.
func (t *Session) Detach() { t.line.detach() }

func (t *Session) wrap(inner *yamux.Stream, err error) (net.Conn, error) {
	if err != nil {
		return nil, ErrBroken
	}
	return &stream{Stream: mux.Stream{Stream: inner, Carrier: t.carrier}, session: t}, nil
}

// stream closes as a socket does: wholly, where yamux closes one direction.
type stream struct {
	mux.Stream
	session *Session
	closed  atomic.Bool
}

func (s *stream) Read(data []byte) (int, error) {
	if s.closed.Load() {
		return 0, net.ErrClosed
	}
	n, err := s.Stream.Read(data)
	if err != nil && s.session.Closed() {
		err = ErrBroken
	}
	return n, err
}

func (s *stream) Close() error {
	s.closed.Store(true)
	_ = s.SetReadDeadline(time.Now()) // wakes a Read
	return s.Stream.Close()
}
