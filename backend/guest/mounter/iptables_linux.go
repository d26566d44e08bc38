package mounter

import (
	"encoding/binary"
	"net"
	"os"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// These are of linux/netfilter_ipv4/ip_tables.h and its twin for IPv6. Both guests are 64-bit programs.
const (
	getTableInfo, replaceTable = 64, 64 // socket options
	invertDestination          = 0x10
	acceptVerdict              = -2
)

// tableInfo is ipt_getinfo.
type tableInfo struct {
	name             [32]byte
	hooks            uint32
	starts, policies [unix.NF_INET_NUMHOOKS]uint32
	entries, size    uint32
}

// replacement is ipt_replace, which the entries follow.
type replacement struct {
	Name                 [32]byte
	Hooks, Entries, Size uint32
	Starts, Policies     [unix.NF_INET_NUMHOOKS]uint32
	OldEntries           uint32
	OldCounters          uint64 // an address
}

// redirectByIptables replaces the table that legacy iptables calls nat, as if it were empty and then got:
//
//	iptables -t nat -A OUTPUT -p tcp ! -d 127.0.0.0/8 -j REDIRECT --to-ports PORT
func (f family) redirectByIptables(port uint16) error {
	level := unix.SOL_IP
	if f == ipv6 {
		level = unix.SOL_IPV6
	}
	socket, err := unix.Socket(int(f.number), unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return os.NewSyscallError("socket", err)
	}
	defer unix.Close(socket)
	old := tableInfo{name: [32]byte{'n', 'a', 't'}}
	size := uint32(unsafe.Sizeof(old))
	_, _, errno := unix.Syscall6(unix.SYS_GETSOCKOPT, uintptr(socket), uintptr(level), getTableInfo,
		uintptr(unsafe.Pointer(&old)), uintptr(unsafe.Pointer(&size)), 0)
	if errno != 0 {
		return errno
	}
	counters := make([][2]uint64, old.entries) // the kernel insists on writing them
	var pins runtime.Pinner
	pins.Pin(&counters[0])
	defer pins.Unpin()
	table := replacement{Name: old.name, Hooks: old.hooks, OldEntries: old.entries, OldCounters: uint64(uintptr(unsafe.Pointer(&counters[0])))}
	var entries []byte
	add := func(match []byte, target string, settings []byte) {
		entries = append(entries, f.entry(match, target, settings)...)
		table.Entries, table.Size = table.Entries+1, uint32(len(entries))
	}
	for hook := range unix.NF_INET_NUMHOOKS {
		if table.Hooks&(1<<hook) == 0 {
			continue
		}
		if table.Starts[hook] = table.Size; hook == unix.NF_INET_LOCAL_OUT {
			add(f.outgoingTCP(), "REDIRECT", f.portRange(port))
		}
		table.Policies[hook] = table.Size
		add(nil, "", native32(acceptVerdict))
	}
	add(nil, "ERROR", padded([]byte("ERROR"), 30))
	header, err := binary.Append(nil, binary.NativeEndian, table)
	if err != nil {
		return err
	}
	return unix.SetsockoptString(socket, level, replaceTable, string(header)+string(entries))
}

// outgoingTCP is an ipt_ip or an ip6t_ip6.
func (f family) outgoingTCP() []byte {
	local, anyDevice := f.local.Addr(), make([]byte, 4*unix.IFNAMSIZ)
	anySource, flags := make([]byte, local.BitLen()/8), []byte{0, invertDestination}
	if f == ipv6 {
		flags = []byte{0, 1, invertDestination} // after the traffic class, "a protocol is given"
	}
	mask := []byte(net.CIDRMask(f.local.Bits(), local.BitLen()))
	return slices.Concat(anySource, local.AsSlice(), anySource, mask, anyDevice, native16(unix.IPPROTO_TCP), flags)
}

// portRange is an nf_nat_range, or for IPv4 its older form in a list of one.
func (f family) portRange(port uint16) []byte {
	anyAddresses := make([]byte, 2*f.loopback.BitLen()/8)
	ports := slices.Concat(native32(unix.NF_NAT_RANGE_PROTO_SPECIFIED), anyAddresses, big16(port), big16(port))
	if f == ipv6 {
		return ports
	}
	return append(native32(1), ports...)
}

// entry is an ipt_entry or an ip6t_entry, and its target. With no match it takes every packet.
func (f family) entry(match []byte, target string, settings []byte) []byte {
	offsetsAt, size := 88, 112
	if f == ipv6 {
		offsetsAt, size = 140, 168
	}
	const targetHeader = 32
	targetSize := targetHeader + (len(settings)+7)&^7
	return slices.Concat(
		padded(slices.Concat(padded(match, offsetsAt), native16(size), native16(size+targetSize)), size),
		padded(slices.Concat(native16(targetSize), padded([]byte(target), targetHeader-2), settings), targetSize))
}

func padded(data []byte, size int) []byte { return slices.Concat(data, make([]byte, size-len(data))) }
