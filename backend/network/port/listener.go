package port

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"runtime"
	"time"

	"paddock/backend/link"
)

var (
	errTaken = errors.New("the port is taken")
	ipv4     = netip.AddrFrom4([4]byte{127, 0, 0, 1})
)

// listener is a port on both of the computer's loopback addresses.
type listener struct {
	port      int
	listeners []net.Listener
	cut       context.CancelFunc // ends its connections
}

// openListener listens on a port, or on any free one for 0. It needs the port on
// both addresses, or localhost would lead to one program or another by chance.
func openListener(port int, serve func(context.Context, net.Conn)) (*listener, error) {
	listeners, err := listenOnBoth(port)
	for tries := 0; err != nil && port == 0 && tries < 8; tries++ {
		listeners, err = listenOnBoth(0)
	}
	if err != nil {
		return nil, err
	}
	ctx, cut := context.WithCancel(context.Background())
	for _, socket := range listeners {
		go link.Accept(socket, func(conn net.Conn) { serve(ctx, conn) })
	}
	return &listener{port: listeners[0].Addr().(*net.TCPAddr).Port, listeners: listeners, cut: cut}, nil
}

func listenOnBoth(port int) ([]net.Listener, error) {
	// macOS and Windows would let this shadow a program that listens on all addresses.
	if port != 0 && runtime.GOOS != "linux" && (answers(ipv4, port) || answers(netip.IPv6Loopback(), port)) {
		return nil, errTaken
	}
	first, err := listen(ipv4, port)
	if err != nil {
		return nil, err
	}
	second, err := listen(netip.IPv6Loopback(), first.Addr().(*net.TCPAddr).Port)
	if err == nil {
		return []net.Listener{first, second}, nil
	}
	probe, noIPv6 := listen(netip.IPv6Loopback(), 0)
	if noIPv6 != nil {
		return []net.Listener{first}, nil
	}
	return nil, errors.Join(err, probe.Close(), first.Close())
}

func listen(address netip.Addr, port int) (net.Listener, error) {
	return net.Listen("tcp", netip.AddrPortFrom(address, uint16(port)).String())
}

func answers(address netip.Addr, port int) bool {
	conn, err := net.DialTimeout("tcp", netip.AddrPortFrom(address, uint16(port)).String(), 50*time.Millisecond)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// carry joins a connection to a port inside, until ctx ends.
func (s *Sandbox) carry(ctx context.Context, conn net.Conn, port int) {
	defer s.carried.Add(-1)
	if s.carried.Add(1) > link.MaxConnections {
		link.Abort(conn)
		return
	}
	inside, err := s.dial(port)
	if err != nil {
		link.Abort(conn)
		return
	}
	defer context.AfterFunc(ctx, func() {
		link.Abort(inside)
		link.Abort(conn) // a client that reads nothing would keep it
	})()
	link.Splice(conn, inside)
}

func (l *listener) close(cut bool) {
	for _, socket := range l.listeners {
		socket.Close()
	}
	if cut {
		l.cut()
	}
}
