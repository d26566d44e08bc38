package link

import (
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// A buffer starts small, since most connections are idle, and grows while reads fill it.
	minPour, maxPour = 8 << 10, 256 << 10
	// How long the last words of a side that is gone may take to be delivered.
	lastWords = 10 * time.Second
	// How often a side that has half-closed is checked for being gone altogether.
	probeInterval = time.Second
)

// side is one of two spliced connections.
type side struct {
	net.Conn
	// A socket reports a reset once. If a write took it, a read sees a clean end.
	failed atomic.Bool
	// spent is closed once nothing more is read from it.
	spent chan struct{}
}

// Splice copies between two connections until both directions have ended, and
// then closes them. A half-close passes on as one, and an abort as an abort.
func Splice(a, b net.Conn) {
	left, right := &side{Conn: a, spent: make(chan struct{})}, &side{Conn: b, spent: make(chan struct{})}
	var back sync.WaitGroup
	back.Go(func() { carry(left, right) })
	carry(right, left)
	back.Wait()
	if left.failed.Load() || right.failed.Load() {
		Abort(a)
		Abort(b)
	}
	a.Close()
	b.Close()
}

// carry serves one direction. No read can tell that a side which has half-closed
// is gone, so a silent peer would hold both connections for ever. An empty write can.
func carry(to, from *side) {
	halfClosed := copyOneWay(to, from)
	close(from.spent)
	for halfClosed {
		select {
		case <-to.spent:
			return
		case <-time.After(probeInterval):
		}
		if _, err := from.Write(nil); err != nil {
			to.Close() // no abort: its peer may still be reading what was written
			return
		}
	}
}

func copyOneWay(to, from *side) (halfClosed bool) {
	for buffer := make([]byte, minPour); ; {
		n, err := from.Read(buffer)
		if n > 0 {
			if _, err := to.Write(buffer[:n]); err != nil {
				// The other direction goes on: a server may answer and hang up before it has read all.
				to.failed.Store(true)
				_ = from.SetWriteDeadline(time.Now().Add(lastWords))
				return false
			}
		}
		switch {
		case errors.Is(err, io.EOF) && !from.failed.Load():
			CloseWrite(to.Conn)
			return true
		case err != nil:
			Abort(to.Conn)
			Abort(from.Conn)
			return false
		case n == len(buffer) && n < maxPour:
			buffer = make([]byte, 2*n)
		}
	}
}

// wrapper is a connection that stands on another, as a tls.Conn does.
type wrapper interface{ NetConn() net.Conn }

// CloseWrite half-closes a connection, or closes one that cannot be.
func CloseWrite(conn net.Conn) {
	switch conn := conn.(type) {
	case interface{ CloseWrite() error }:
		_ = conn.CloseWrite()
	case wrapper:
		CloseWrite(conn.NetConn())
	default:
		conn.Close()
	}
}

// Abort closes a connection so that its peer sees an error, not an end.
func Abort(conn net.Conn) {
	switch conn := conn.(type) {
	case *Pipe:
		conn.Abort()
	case *net.TCPConn:
		_ = conn.SetLinger(0)
		conn.Close()
	case wrapper:
		Abort(conn.NetConn())
	default:
		conn.Close()
	}
}
