package remote

import (
	"context"
	"io"
	"net"
	"sync/atomic"

	"github.com/coder/websocket"

	"paddock/backend/link"
	"paddock/backend/remote/resumable"
)

// portConn is a connection to a sandbox's port, over a WebSocket. Binary messages are
// its bytes, a text message ends one direction, and a close before that is an abort.
type portConn struct {
	net.Conn // for writes and deadlines
	ctx      context.Context
	socket   *websocket.Conn
	device   bool

	message          io.Reader
	sentEnd, readEnd atomic.Bool
	gone             chan struct{} // closed when the other side closes after its end
}

func newPortConn(ctx context.Context, socket *websocket.Conn, device bool) *portConn {
	return &portConn{
		Conn: websocket.NetConn(ctx, socket, websocket.MessageBinary), ctx: ctx, socket: socket, device: device, gone: make(chan struct{}),
	}
}

// ServePort joins a device's WebSocket to a connection into a sandbox.
func ServePort(ctx context.Context, socket *websocket.Conn, inside net.Conn) {
	link.Splice(newPortConn(ctx, socket, false), inside)
}

func (c *portConn) Read(data []byte) (int, error) {
	for !c.readEnd.Load() {
		if c.message != nil {
			if n, err := c.message.Read(data); err != io.EOF {
				return n, err
			} else if c.message = nil; n > 0 {
				return n, nil
			}
		}
		kind, message, err := c.socket.Reader(c.ctx)
		if err != nil {
			return 0, resumable.ErrBroken
		}
		if c.message = message; kind == websocket.MessageText {
			c.readEnd.Store(true)
			go func() {
				defer close(c.gone)
				_, _ = io.Copy(io.Discard, io.LimitReader(message, 1))
				_, _, _ = c.socket.Reader(c.ctx) // nothing more may come
			}()
		}
	}
	return 0, io.EOF
}

func (c *portConn) Write(data []byte) (int, error) {
	select {
	case <-c.gone:
		return 0, net.ErrClosed
	default:
	}
	if len(data) == 0 { // a probe for the case above
		return 0, nil
	}
	return c.Conn.Write(data)
}

func (c *portConn) CloseWrite() error {
	c.sentEnd.Store(true)
	return c.socket.Write(c.ctx, websocket.MessageText, nil)
}

func (c *portConn) Close() error {
	if !c.device || !c.sentEnd.Load() || !c.readEnd.Load() {
		return c.socket.CloseNow()
	}
	// A device's close resets the stream, so the server must first have passed everything on.
	go func() {
		<-c.gone
		_ = c.socket.CloseNow()
	}()
	return nil
}
