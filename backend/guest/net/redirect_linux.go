package net

import (
	"context"
	"encoding/binary"
	"errors"
	"net"
	"net/netip"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

// redirect is the state of the kernel's rule that leads outgoing connections to the guest, which has no right to make it.
type redirect struct {
	greeted chan struct{} // holds one signal
	settled chan struct{} // closed by the service's answer
	failure error         // set before that
}

func newRedirect() redirect {
	return redirect{greeted: make(chan struct{}, 1), settled: make(chan struct{})}
}

// Greeted says that a service has linked.
func (n *Network) Greeted() {
	select {
	case n.redirect.greeted <- struct{}{}:
	default:
	}
}

// requestRedirect asks each new service, until one has answered.
func (n *Network) requestRedirect() {
	for range n.redirect.greeted {
		stream, err := n.ask(context.Background(), link.RestartTimeout, link.OpRedirect, nil)
		if err != nil {
			continue
		}
		err = stream.Await(context.Background(), nil, nil)
		if stream.Close(); !errors.Is(err, link.ErrBroken) {
			n.redirect.failure = err
			close(n.redirect.settled)
			return
		}
	}
}

// serveConnection takes a program that knows the proxy, or one whose connection the kernel has led here.
func (n *Network) serveConnection(conn net.Conn) {
	if to := dialled(conn); to != addrPort(conn.LocalAddr()) {
		n.relay(conn, destination(n.names.host(to.Addr()), to.Port()))
		return
	}
	n.relay(conn, "")
}

// dialled is where a connection was going, before the packet filter may have led it here.
func dialled(conn net.Conn) netip.AddrPort {
	to := addrPort(conn.LocalAddr())
	socket, isTCP := conn.(*net.TCPConn)
	if !isTCP {
		return to
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return to
	}
	// The answer is a sockaddr_in or a sockaddr_in6, which fits these calls'.
	_ = raw.Control(func(fd uintptr) {
		if to.Addr().Is4() {
			if answer, err := unix.GetsockoptIPv6Mreq(int(fd), unix.SOL_IP, unix.SO_ORIGINAL_DST); err == nil {
				to = netip.AddrPortFrom(netip.AddrFrom4([4]byte(answer.Multiaddr[4:8])), binary.BigEndian.Uint16(answer.Multiaddr[2:4]))
			}
		} else if answer, err := unix.GetsockoptIPv6MTUInfo(int(fd), unix.SOL_IPV6, unix.SO_ORIGINAL_DST); err == nil {
			port := binary.NativeEndian.AppendUint16(nil, answer.Addr.Port)
			to = netip.AddrPortFrom(netip.AddrFrom16(answer.Addr.Addr), binary.BigEndian.Uint16(port))
		}
	})
	return to
}
