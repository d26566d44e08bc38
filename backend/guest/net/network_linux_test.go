package net

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"
)

func TestBothWaysOfListingFindAListenerAndItsOwner(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	for way, sockets := range map[string][]socket{"kernel": listeningSockets(), "/proc": allSockets()} {
		at := slices.IndexFunc(sockets, func(s socket) bool { return s.listening && s.local.String() == listener.Addr().String() })
		if at < 0 || socketOwners()[sockets[at].inode] != strconv.Itoa(os.Getpid()) {
			t.Errorf("%s: at %d of %d", way, at, len(sockets))
		}
	}
}

func TestOneScanFindsTheClientsOfABurst(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	dial := func() [2]netip.AddrPort {
		conn, err := net.Dial("tcp", listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { conn.Close() })
		return [2]netip.AddrPort{addrPort(conn.LocalAddr()), addrPort(conn.RemoteAddr())}
	}
	var c clients
	first, second, self := dial(), dial(), strconv.Itoa(os.Getpid())
	c.find(first)
	fresh := time.Now().Add(time.Hour)
	if c.scanned = fresh; c.find(second) != self || !c.scanned.Equal(fresh) {
		t.Error("a connection of the same burst took a scan of its own")
	}
	if c.find(dial()) != self {
		t.Error("a later connection was not found")
	}
}

func TestStandInsAreKeptAndThenReused(t *testing.T) {
	var n names
	first := n.address("first.example")
	for i := range 1<<16 - 2 {
		if address := n.address(fmt.Sprint("name", i)); address == first || !standIns.Contains(address) {
			t.Fatal(i, address)
		}
	}
	if n.address("first.example") != first || n.address("new.example") != first || n.address("first.example") == first {
		t.Error("an address must stand for one name at a time")
	}
	if name, literal := n.host(first), n.host(netip.MustParseAddr("192.0.2.1")); name != "new.example" || literal != "192.0.2.1" {
		t.Errorf("connections are taken to be for %s and %s", name, literal)
	}
}
