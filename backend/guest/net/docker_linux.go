package net

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"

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

func (n *Network) nestedStandIn(name string, _ [2]netip.AddrPort) netip.Addr {
	switch {
	case isLocalhost(name):
		return loopbacks[0]
	case name == link.DockerHostName:
		return dockerd.Sandbox
	case name == link.ComputerHost:
		return dockerd.Computer
	}
	return n.names.address(name)
}

func (n *Network) carryNested(conn net.Conn) {
	switch to := dialled(conn); to.Addr() {
	case dockerd.Computer:
		n.relay(conn, destination(link.ComputerHost, to.Port()))
	case dockerd.Sandbox:
		for _, loopback := range loopbacks {
			if server, err := net.Dial("tcp", netip.AddrPortFrom(loopback, to.Port()).String()); err == nil {
				link.Splice(conn, server)
				return
			}
		}
		link.Abort(conn)
	default:
		n.serveConnection(conn)
	}
}
