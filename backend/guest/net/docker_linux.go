package net

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"paddock/backend/guest/dockerd"
	"paddock/backend/guest/internal/unixsock"
	"paddock/backend/link"
)

// serveNested stands in for the network of the engine inside, on sockets that its launcher has made there, until that leaves.
func (n *Network) serveNested(launcher net.Conn) {
	defer launcher.Close()
	fds, _ := unixsock.ReceiveDescriptors(launcher.(*net.UnixConn), 3)
	var files []*os.File
	for _, fd := range fds {
		file := os.NewFile(uintptr(fd), "nested")
		defer file.Close()
		files = append(files, file)
	}
	if len(files) != 3 {
		return
	}
	queries, noQueries := net.FilePacketConn(files[0])
	proxy, noProxy := net.FileListener(files[1])
	direct, noDirect := net.FileListener(files[2])
	for _, socket := range []io.Closer{queries, proxy, direct} {
		if socket != nil {
			defer socket.Close()
		}
	}
	if udp, isUDP := queries.(*net.UDPConn); isUDP && cmp.Or(noQueries, noProxy, noDirect) == nil {
		go n.serveQueries(udp, n.nestedStandIn)
		go link.Accept(proxy, func(conn net.Conn) { n.relay(conn, "") })
		go link.Accept(direct, n.carryNested)
		n.followPublished(launcher)
	}
}

// followPublished notes which ports are those of containers, until the launcher leaves.
func (n *Network) followPublished(launcher io.Reader) {
	defer n.servers.published.Clear()
	for lines := bufio.NewScanner(launcher); lines.Scan(); {
		var port uint16
		var published bool
		if _, err := fmt.Sscan(lines.Text(), &port, &published); err == nil {
			n.servers.published.Store(port, published)
		}
	}
}

// nestedStandIn needs no listeners, since every port of such an address leads to carryNested.
func (n *Network) nestedStandIn(name string) netip.Addr {
	switch {
	case isLocalhost(name):
		return loopbacks[0]
	case name == link.DockerHostName:
		return dockerd.Sandbox
	case name == link.ComputerHost:
		return dockerd.Computer
	}
	return moveTo(dockerd.StandIns, n.names.admit(name, nil))
}

// moveTo gives an address the first half of another range.
func moveTo(prefix netip.Prefix, address netip.Addr) netip.Addr {
	high, low := prefix.Addr().As4(), address.As4()
	return netip.AddrFrom4([4]byte{high[0], high[1], low[2], low[3]})
}

func (n *Network) carryNested(conn net.Conn) {
	switch to := dialled(conn); {
	case to.Addr() == dockerd.Computer:
		n.relay(conn, destination(link.ComputerHost, to.Port()))
		return
	case to.Addr() == dockerd.Sandbox:
		for _, loopback := range loopbacks {
			if server, err := net.Dial("tcp", net.JoinHostPort(loopback.String(), strconv.Itoa(int(to.Port())))); err == nil {
				link.Splice(conn, server)
				return
			}
		}
	case dockerd.StandIns.Contains(to.Addr()):
		if name := n.names.holder(moveTo(standIns, to.Addr())); name != "" {
			n.relay(conn, destination(name, to.Port()))
			return
		}
	}
	link.Abort(conn)
}

// dialled is where a connection was going before the packet filter led it here.
func dialled(conn net.Conn) (to netip.AddrPort) {
	socket, isTCP := conn.(*net.TCPConn)
	if !isTCP {
		return to
	}
	if raw, err := socket.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			// The answer is a sockaddr_in, which fits this call's.
			if answer, err := unix.GetsockoptIPv6Mreq(int(fd), unix.SOL_IP, unix.SO_ORIGINAL_DST); err == nil {
				to = netip.AddrPortFrom(netip.AddrFrom4([4]byte(answer.Multiaddr[4:8])), binary.BigEndian.Uint16(answer.Multiaddr[2:4]))
			}
		})
	}
	return to
}
