package net

import (
	"net/netip"
	"sync"

	"paddock/backend/guest/dockerd"
)

// standIns are the addresses that names get, in the sandbox and in its containers alike.
var standIns = dockerd.StandIns

// names gives each name that is looked up an address of its own, by which a connection tells which name it is for.
type names struct {
	mu        sync.Mutex // guards all below
	addresses map[string]netip.Addr
	holders   map[netip.Addr]string
	last      netip.Addr
}

// host is the name that an address stands for, or else the address itself.
func (n *names) host(address netip.Addr) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if name, known := n.holders[address]; known {
		return name
	}
	return address.String()
}

// address hands the stand-ins out in turn, and starts over when it has used all.
func (n *names) address(name string) netip.Addr {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.addresses == nil {
		n.addresses, n.holders = map[string]netip.Addr{}, map[netip.Addr]string{}
	}
	if address, known := n.addresses[name]; known {
		return address
	}
	if n.last = n.last.Next(); !standIns.Contains(n.last) {
		n.last = standIns.Addr().Next()
	}
	delete(n.addresses, n.holders[n.last])
	n.addresses[name], n.holders[n.last] = n.last, name
	return n.last
}
