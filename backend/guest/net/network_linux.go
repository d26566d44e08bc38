package net

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"paddock/backend/guest/internal/unixsock"
	"paddock/backend/link"
)

var loopbacks = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}

// Network is the guest's proxy, name server and listeners.
type Network struct {
	ask      link.Asker
	names    names
	servers  servers
	redirect redirect
	carried  atomic.Int32 // open connections

	mu     sync.Mutex                // guards locals
	locals map[uint16][]net.Listener // the computer's ports that answer on localhost
}

// Start listens, for as long as the process runs.
func Start(ask link.Asker) (*Network, error) {
	n := &Network{ask: ask, redirect: newRedirect()}
	n.servers.own = n.own
	proxy, noProxy := net.Listen("tcp", link.ProxyAddr)
	queries, noQueries := net.ListenUDP("udp", &net.UDPAddr{IP: loopbacks[0].AsSlice(), Port: 53})
	offers, noOffers := unixsock.Listen(openSocket, 0o666)
	signer, noSigner := unixsock.Listen(link.SSHAgent, 0o666)
	launchers, noLaunchers := unixsock.Listen(link.NestedSocket, 0o666)
	if err := errors.Join(noProxy, noQueries, noOffers, noSigner, noLaunchers); err != nil {
		return nil, err
	}
	go link.Accept(proxy, n.serveConnection)
	_, _ = listenTCP(netip.AddrPortFrom(loopbacks[1], link.GuestPort), n.serveConnection) // IPv6 may be off
	go n.requestRedirect()
	go n.serveQueries(queries, n.standIn)
	go link.Accept(launchers, n.serveNested)
	go link.Accept(offers, func(conn net.Conn) { link.NewStream(conn).Serve(n.forwardOffer) })
	go link.Accept(signer, func(conn net.Conn) { n.carry(conn, link.OpSSHAgent, nil) })
	return n, nil
}

func (n *Network) relay(conn net.Conn, to link.Destination) { n.carry(conn, link.OpRelay, to) }

// carry joins a program's connection to the service.
func (n *Network) carry(conn net.Conn, op link.Op, args any) {
	defer n.carried.Add(-1)
	if n.carried.Add(1) > link.MaxConnections {
		notify(conn, fmt.Sprintf("Paddock carries %d connections of a sandbox at once. "+
			"Close some, or open fewer at a time.", link.MaxConnections))
		link.Abort(conn)
		return
	}
	stream, err := n.ask(context.Background(), link.RestartTimeout, op, args)
	if err != nil {
		notify(conn, "Paddock's service is not running, so this sandbox has no network. Ask the user to open Paddock.")
		link.Abort(conn)
		return
	}
	pipe := stream.Pipe()
	pipe.Notice = func(text string) { notify(conn, text) }
	link.Splice(conn, pipe)
}

// Serve answers OpPorts, OpDial and OpLocal.
func (n *Network) Serve(stream *link.Stream, request link.Request) error {
	switch request.Op {
	case link.OpPorts:
		n.servers.watch(stream)
		return nil
	case link.OpDial:
		return link.WithArgs(request, func(port uint16) error {
			if conn, err := n.servers.dial(port); err == nil {
				link.Splice(conn, stream.Pipe())
			}
			return nil // an end with no word is a reset
		})
	default:
		return link.WithArgs(request, func(ports []uint16) error { return stream.Reply(n.setLocals(ports)) })
	}
}

// setLocals listens on localhost for exactly those ports of the computer, and returns the ones that are taken.
func (n *Network) setLocals(ports []uint16) (taken []uint16) {
	n.mu.Lock()
	defer n.mu.Unlock()
	kept := map[uint16][]net.Listener{}
	for port, listeners := range n.locals {
		if slices.Contains(ports, port) {
			kept[port] = listeners
			continue
		}
		for _, listener := range listeners {
			listener.Close()
		}
	}
	for _, port := range ports {
		if kept[port] != nil {
			continue
		}
		for _, address := range loopbacks {
			computer := destination(link.ComputerHost, port)
			listener, err := listenTCP(netip.AddrPortFrom(address, port), func(conn net.Conn) { n.relay(conn, computer) })
			if err != nil {
				break // IPv6 may be off
			}
			kept[port] = append(kept[port], listener)
		}
		if kept[port] == nil {
			taken = append(taken, port)
		}
	}
	n.locals = kept
	return taken
}

// own reports whether a listener is the guest's, and so no server of the agent's.
func (n *Network) own(address netip.AddrPort) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return address.Port() == link.GuestPort || n.locals[address.Port()] != nil
}

func destination(host string, port uint16) link.Destination {
	return link.Destination(net.JoinHostPort(host, strconv.Itoa(int(port))))
}

// listenTCP hands connections to handle until the listener is closed.
func listenTCP(address netip.AddrPort, handle func(net.Conn)) (net.Listener, error) {
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(address))
	if err != nil {
		return nil, err
	}
	go link.Accept(listener, handle)
	return listener, nil
}
