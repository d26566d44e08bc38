package net

import (
	"net"
	"net/netip"
	"sync"
	"time"

	"paddock/backend/link"
)

// standIns are the addresses that names get inside. All of 127/8 is local, so they need no route.
var standIns = netip.MustParsePrefix("127.64.0.0/16")

// A listener on a stand-in keeps the agent's servers from taking that port on
// all addresses, so none stays open for longer than a client needs it.
const (
	unusedLease = 10 * time.Second
	usedLease   = 2 * time.Minute
	maxLeases   = 4096
)

// names gives each name that is looked up an address of its own, and listens
// there for programs that know nothing of proxies.
type names struct {
	relay func(net.Conn, link.Destination)

	mu        sync.Mutex // guards all below
	addresses map[string]netip.Addr
	holders   map[netip.Addr]string
	last      netip.Addr
	leases    map[netip.AddrPort]*leasedPort
}

// leasedPort is a listener on a stand-in address, which closes when its time is up.
type leasedPort struct {
	host  string
	until time.Time
	open  int // connections
}

// admit returns the address of a name, where those ports now answer.
func (n *names) admit(name string, ports []uint16) netip.Addr {
	n.mu.Lock()
	defer n.mu.Unlock()
	address := n.address(name)
	for _, port := range ports {
		at := netip.AddrPortFrom(address, port)
		if n.leases[at] == nil && len(n.leases) < maxLeases {
			n.listen(at)
		}
		if leased := n.leases[at]; leased != nil {
			leased.host = name
			leased.keep(unusedLease)
		}
	}
	return address
}

// holder is the name that has a stand-in, if any has.
func (n *names) holder(address netip.Addr) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.holders[address]
}

// address hands the stand-ins out in turn, and starts over when it has used all.
func (n *names) address(name string) netip.Addr {
	if n.addresses == nil {
		n.addresses, n.holders, n.leases = map[string]netip.Addr{}, map[netip.Addr]string{}, map[netip.AddrPort]*leasedPort{}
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

func (n *names) listen(at netip.AddrPort) {
	leased := &leasedPort{}
	use := func(change int) string {
		n.mu.Lock()
		defer n.mu.Unlock()
		leased.open += change
		leased.keep(usedLease)
		return leased.host
	}
	listener, err := listenTCP(at, func(conn net.Conn) {
		defer use(-1)
		n.relay(conn, destination(use(1), at.Port()))
	})
	if err != nil {
		return // a server of the agent's has the port on all addresses
	}
	n.leases[at] = leased
	var expire func()
	expire = func() {
		n.mu.Lock()
		defer n.mu.Unlock()
		if leased.open > 0 || time.Now().Before(leased.until) {
			time.AfterFunc(unusedLease, expire)
			return
		}
		listener.Close()
		delete(n.leases, at)
	}
	time.AfterFunc(unusedLease+time.Second, expire)
}

func (leased *leasedPort) keep(lease time.Duration) {
	if until := time.Now().Add(lease); until.After(leased.until) {
		leased.until = until
	}
}
