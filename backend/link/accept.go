package link

import (
	"errors"
	"net"
	"time"
)

// Accept hands each connection to handle, in a goroutine of its own, until the listener is closed.
func Accept(listener net.Listener, handle func(net.Conn)) {
	for {
		switch conn, err := listener.Accept(); {
		case err == nil:
			go handle(conn)
		case errors.Is(err, net.ErrClosed):
			return
		default:
			time.Sleep(50 * time.Millisecond) // out of descriptors, for now
		}
	}
}
