// Package mux lets a yamux session end promptly.
//
// Between the end of a session and the closing of each stream, yamux's waiting reads and writes spin.
// Hundreds of them starve the goroutine that would close them, and the whole program, for minutes.
// So they are taken out of yamux before it hears of the end.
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

	closed    chan struct{}
	closeOnce sync.Once

	mu     sync.Mutex // guards all below
	calls  map[*yamux.Stream]int
	ending bool
}

// Over returns the Carrier to give to yamux.
func Over(conn io.ReadWriteCloser) *Carrier {
	return &Carrier{ReadWriteCloser: conn, Written: make(chan struct{}, 1), closed: make(chan struct{}), calls: map[*yamux.Stream]int{}}
}

func (c *Carrier) Read(data []byte) (int, error) {
	n, err := c.ReadWriteCloser.Read(data)
	if err != nil && n == 0 { // else yamux has last words to hand out
		c.interruptCalls()
	}
	return n, err
}

func (c *Carrier) Write(data []byte) (int, error) {
	n, err := c.ReadWriteCloser.Write(data)
	if err != nil {
		c.interruptCalls()
	}
	return n, err
}

// End closes the session that it carries. Use it in place of the session's own Close.
func (c *Carrier) End(session *yamux.Session) error {
	c.interruptCalls()
	return session.Close()
}

// Close is for yamux to call.
func (c *Carrier) Close() error {
	c.interruptCalls()
	c.closeOnce.Do(func() { close(c.closed) })
	return c.ReadWriteCloser.Close()
}

func (c *Carrier) interruptCalls() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.ending = true
	for stream := range c.calls {
		interrupt(stream)
	}
}

func interrupt(stream *yamux.Stream) { _ = stream.SetDeadline(time.Unix(1, 0)) } // it cannot fail

// count notes that a call begins or ends, and reports whether the session is ending.
func (c *Carrier) count(stream *yamux.Stream, change int) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.calls[stream] += change; c.calls[stream] == 0 {
		delete(c.calls, stream)
	} else if c.ending {
		interrupt(stream)
	}
	return c.ending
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
		<-s.Carrier.closed // so that the caller finds the session ended
		err = ended
	}
	return n, err
}
