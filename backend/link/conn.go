package link

import (
	"errors"
	"io"
	"net"
	"os"
	"sync/atomic"
	"time"

	"github.com/hashicorp/yamux"
)

// halfClosedTimeout is how long a write waits for a peer that has closed its side.
const halfClosedTimeout = time.Minute

// muxConn makes a multiplexed stream behave as a socket does.
type muxConn struct {
	net.Conn
	timeout time.Duration
	meter   *meter
	usage   *streamUsage

	closed, peerClosed atomic.Bool
}

func (c *muxConn) Read(data []byte) (int, error) {
	n, err := c.Conn.Read(data)
	c.meter.took(c.usage, n)
	switch {
	case errors.Is(err, yamux.ErrTimeout):
		// TLS takes the multiplexer's own error as final, and net/http interrupts a read after every request.
		err = os.ErrDeadlineExceeded
	case errors.Is(err, io.EOF) && !c.peerClosed.Swap(true):
		c.limitWrite()
	}
	return n, err
}

func (c *muxConn) Write(data []byte) (int, error) {
	if c.closed.Load() {
		return 0, net.ErrClosed
	}
	if c.peerClosed.Load() {
		c.limitWrite()
	}
	return c.Conn.Write(data)
}

// Close does not wait. The multiplexer's would, for as long as the peer reads nothing,
// and with it whoever cuts the connections of every sandbox in turn.
func (c *muxConn) Close() error {
	if !c.closed.Swap(true) {
		c.meter.release(c.usage)
		go c.Conn.Close()
	}
	return nil
}

// limitWrite stands in for a reset, which the multiplexer lacks: a peer that
// has gone looks like one that has half-closed, except that it never reads again.
func (c *muxConn) limitWrite() { _ = c.SetWriteDeadline(time.Now().Add(c.timeout)) }
