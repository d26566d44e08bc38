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
)

// side is one of two spliced connections.
type side struct {
	net.Conn
	// A socket reports a reset once. If a write took it, a read sees a clean end.
	failed atomic.Bool
}

// Splice copies between two connections until both directions have ended, and
// then closes them. A half-close passes on as one, and an abort as an abort.
func Splice(a, b net.Conn) {
	left, right := &side{Conn: a}, &side{Conn: b}
	var back sync.WaitGroup
	back.Go(func() { pour(left, right) })
	pour(right, left)
	back.Wait()
	if left.failed.Load() || right.failed.Load() {
		Abort(a)
		Abort(b)
	}
	a.Close()
	b.Close()
}

func pour(to, from *side) {
	for buffer := make([]byte, minPour); ; {
		n, err := from.Read(buffer)
		if n > 0 {
			if _, err := to.Write(buffer[:n]); err != nil {
				// The other direction goes on: a server may answer and hang up before it has read all.
				to.failed.Store(true)
				_ = from.SetWriteDeadline(time.Now().Add(lastWords))
				return
			}
		}
		switch {
		case errors.Is(err, io.EOF) && !from.failed.Load():
			CloseWrite(to.Conn)
			return
		case err != nil:
			Abort(to.Conn)
			Abort(from.Conn)
			return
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
