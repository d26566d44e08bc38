package mounter

import (
	"fmt"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

// family is IPv4 or IPv6, as a sandbox has it.
type family struct {
	number byte // AF_INET or AF_INET6, which the packet filter's numbers equal
	// local holds the addresses that stay in the sandbox. It is a whole number of bytes long.
	local    netip.Prefix
	loopback netip.Addr
	// second is an address beside loopback, without which AI_ADDRCONFIG takes the family to be missing.
	second netip.Addr
}

var (
	ipv4 = family{unix.AF_INET, netip.MustParsePrefix("127.0.0.0/8"), netip.MustParseAddr("127.0.0.1"), netip.MustParseAddr("127.0.0.2")}
	ipv6 = family{unix.AF_INET6, netip.MustParsePrefix("::/120"), netip.IPv6Loopback(), netip.MustParseAddr("::2")}
)

const (
	loopbackDevice = 1 // in every network namespace
	tcpTable       = 100
)

// redirectIn leads the outgoing TCP connections of a process's network to the guest. The calling thread stays there.
func redirectIn(process int) error {
	namespace, err := unix.Openat(process, "ns/net", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return os.NewSyscallError("openat", err)
	}
	defer unix.Close(namespace)
	if err := unix.Setns(namespace, unix.CLONE_NEWNET); err != nil {
		return os.NewSyscallError("setns", err)
	}
	return Redirect()
}

// Redirect does so for the calling thread's network. It may be repeated.
func Redirect() error {
	// IPv6 may be off. Then its addresses are unreachable, as on many computers.
	_ = ipv6.redirect()
	return ipv4.redirect()
}

func (f family) redirect() error {
	address := creation(unix.RTM_NEWADDR, unix.NLM_F_EXCL,
		[]byte{f.number, byte(f.second.BitLen()), unix.IFA_F_NODAD, unix.RT_SCOPE_HOST}, native32(loopbackDevice),
		attribute(unix.IFA_LOCAL, f.second.AsSlice()))
	if err := tellKernel(unix.NETLINK_ROUTE, address); err != nil {
		return fmt.Errorf("adding an address: %w", err)
	}
	// Kernels have one packet filter or the other.
	if noNftables := f.redirectByNftables(link.GuestPort); noNftables != nil {
		if noIptables := f.redirectByIptables(link.GuestPort); noIptables != nil {
			return fmt.Errorf("the kernel gives no NAT; nftables: %w; iptables: %w", noNftables, noIptables)
		}
	}
	// Last, or the sandbox's own servers would answer for every address. And for TCP alone, so that UDP and ping fail at once.
	route := creation(unix.RTM_NEWROUTE, unix.NLM_F_EXCL,
		[]byte{f.number, 0, 0, 0, tcpTable, unix.RTPROT_STATIC, unix.RT_SCOPE_HOST, unix.RTN_LOCAL}, native32(0),
		attribute(unix.RTA_OIF, native32(loopbackDevice)), attribute(unix.RTA_PREFSRC, f.loopback.AsSlice()))
	rule := creation(unix.RTM_NEWRULE, unix.NLM_F_EXCL,
		[]byte{f.number, 0, 0, 0, tcpTable, 0, 0, unix.FR_ACT_TO_TBL}, native32(0),
		attribute(unix.FRA_PRIORITY, native32(tcpTable)), attribute(unix.FRA_IP_PROTO, []byte{unix.IPPROTO_TCP}))
	if err := tellKernel(unix.NETLINK_ROUTE, route, rule); err != nil {
		return fmt.Errorf("adding a route: %w", err)
	}
	return nil
}
