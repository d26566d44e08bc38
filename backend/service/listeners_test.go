package service

import (
	"context"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
)

// heldListener has one caller, who connects and says nothing.
type heldListener struct {
	callers chan net.Conn
	closed  bool
}

func newHeldListener(t *testing.T) *heldListener {
	caller, served := net.Pipe()
	t.Cleanup(func() { caller.Close() })
	listener := &heldListener{callers: make(chan net.Conn, 1)}
	listener.callers <- served
	return listener
}

func (d *heldListener) Accept() (net.Conn, error) {
	if conn, open := <-d.callers; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (d *heldListener) Close() error {
	d.closed = true
	close(d.callers)
	return nil
}

func (*heldListener) Addr() net.Addr { return &net.UnixAddr{} }

func TestNoListenerStaysOpenWhileAnotherWaitsForItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		socket, web := newHeldListener(t), newHeldListener(t)
		ctx, end := context.WithCancel(t.Context())
		ended := make(chan error)
		go func() {
			ended <- serve(ctx, map[net.Listener]http.Handler{socket: http.NotFoundHandler(), web: http.NotFoundHandler()})
		}()
		synctest.Wait()

		end()
		synctest.Wait()
		if !socket.closed || !web.closed {
			t.Errorf("closed: the socket %v, the web listener %v; want both", socket.closed, web.closed)
		}
		if err := <-ended; err != nil {
			t.Errorf("serve ended with %v", err)
		}
	})
}
