// Package mux lets a yamux session end promptly.
//
// Between the end of a session and the closing of each stream, yamux's waiting reads and writes spin.
// Hundreds of them starve the goroutine that would close them, for as long as a minute.
package mux

import (
	"errors"
	"io"
	"sync"
	"time"

	"github.com/hashicorp/yamux"
)

// Carrier is the connection under a session, which closes it first thing when it ends.
type Carrier struct {
	io.ReadWriteCloser
	// Written gets a value when any stream is written to.
	Written chan struct{}

	mu     sync.Mutex // guards all below
	calls  map[*yamux.Stream]int
	closed bool
}

// Over returns the Carrier to give to yamux.
func Over(conn io.ReadWriteCloser) *Carrier {
	return &Carrier{ReadWriteCloser: conn, Written: make(chan struct{}, 1), calls: map[*yamux.Stream]int{}}
}

// Close interrupts the calls that wait.
func (c *Carrier) Close() error {
	c.mu.Lock()
	c.closed = true
	for stream := range c.calls {
		interrupt(stream)
	}
	c.mu.Unlock()
	return c.ReadWriteCloser.Close()
}

func interrupt(stream *yamux.Stream) { _ = stream.SetDeadline(time.Unix(1, 0)) } // it cannot fail

// count notes that a call begins or ends, and reports whether the session has ended.
func (c *Carrier) count(stream *yamux.Stream, change int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.calls[stream] += change; c.calls[stream] == 0 {
		delete(c.calls, stream)
	} else if c.closed {
		interrupt(stream)
	}
	return c.closed
}

// Stream is a stream of the session on that Carrier.
type Stream struct {
	*yamux.Stream
	Carrier *Carrier
}

func (s Stream) Read(data []byte) (int, error) { return s.call(s.Stream.Read, data, io.EOF) }

func (s Stream) Write(data []byte) (int, error) {
	select {
	case s.Carrier.Written <- struct{}{}:
	default:
	}
	return s.call(s.Stream.Write, data, yamux.ErrStreamClosed)
}

// call gives an interrupted call the error that it would have got in the end.
func (s Stream) call(transfer func([]byte) (int, error), data []byte, ended error) (int, error) {
	s.Carrier.count(s.Stream, 1)
	n, err := transfer(data)
	if s.Carrier.count(s.Stream, -1) && errors.Is(err, yamux.ErrTimeout) {
		err = ended
	}
	return n, err
}
