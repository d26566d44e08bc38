package relay

import (
	"bufio"
	"io"
	"log"
	"net"
	"net/http"
	"sync"
	"time"
)

// serveOne serves HTTP on one connection, and returns when that is over.
func serveOne(conn net.Conn, handle http.HandlerFunc) {
	listener := &oneConn{conn: conn, over: make(chan struct{})}
	listener.end = sync.OnceFunc(func() { close(listener.over) })
	var handlers sync.RWMutex // read-locked by each one that runs
	server := http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			handlers.RLock()
			defer handlers.RUnlock()
			handle(w, request)
		}),
		ReadHeaderTimeout: time.Minute, IdleTimeout: 5 * time.Minute, MaxHeaderBytes: 256 << 10,
		ErrorLog: log.New(io.Discard, "", 0),
		ConnState: func(_ net.Conn, state http.ConnState) {
			if state == http.StateClosed || state == http.StateHijacked {
				listener.end()
			}
		},
	}
	_ = server.Serve(listener) // it always ends with the listener's error
	handlers.Lock()
	defer handlers.Unlock()
	conn.Close()
}

// oneConn is a listener that accepts one connection.
type oneConn struct {
	conn     net.Conn
	accepted bool
	over     chan struct{}
	end      func()
}

func (l *oneConn) Accept() (net.Conn, error) {
	if l.accepted {
		<-l.over
		return nil, net.ErrClosed
	}
	l.accepted = true
	return l.conn, nil
}

func (l *oneConn) Close() error   { return nil }
func (l *oneConn) Addr() net.Addr { return l.conn.LocalAddr() }

// takeOver accepts a CONNECT request and returns the tunnel's inner end.
func takeOver(w http.ResponseWriter) (*bufferedConn, error) {
	conn, buffers, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return nil, err
	}
	if _, err := io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		conn.Close()
		return nil, err
	}
	return &bufferedConn{conn, buffers.Reader}, nil
}

// bufferedConn is a connection of which some bytes have been read ahead.
type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c *bufferedConn) Read(data []byte) (int, error) { return c.reader.Read(data) }

func (c *bufferedConn) NetConn() net.Conn { return c.Conn }

// How long a failed write waits for the reply to be read.
const replyPatience = 2 * time.Second

// drainedConn holds a write's error back while a reply may be left to read. A server may refuse an
// upload and hang up, and an http.Transport would report the failed write in place of the refusal.
type drainedConn struct {
	net.Conn
	heard chan struct{}
	end   func()
}

func drainOnWriteError(conn net.Conn) net.Conn {
	heard := make(chan struct{})
	return &drainedConn{conn, heard, sync.OnceFunc(func() { close(heard) })}
}

func (c *drainedConn) Read(buffer []byte) (int, error) {
	n, err := c.Conn.Read(buffer)
	if err != nil {
		c.end()
	}
	return n, err
}

func (c *drainedConn) Write(data []byte) (int, error) {
	n, err := c.Conn.Write(data)
	if err != nil {
		select {
		case <-c.heard:
		case <-time.After(replyPatience):
		}
	}
	return n, err
}

func (c *drainedConn) Close() error {
	c.end()
	return c.Conn.Close()
}
