package relay

import (
	"net"
	"net/netip"
)

// class is the kind of place that an address is.
type class int

const (
	public class = iota
	private
	loopback
	// Link-local addresses hold the clouds' metadata services, and so their credentials.
	linkLocal
)

func (c class) String() string {
	return [...]string{"a public address", "a private address", "this computer", "a link-local address"}[c]
}

// admits reports whether a host that is named so may lead to such a place.
func (c class) admits(n naming) bool {
	return c == public || n == deliberate || c == private && n == implied
}

var (
	// What IANA's registries mark as not global, beside what netip knows. The
	// ranges for documentation are left out: sandboxed networks use them for mirrors.
	special = prefixes("0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.88.99.0/24", "198.18.0.0/15", "240.0.0.0/4",
		"64:ff9b:1::/48", "100::/64", "2001::/32", "fec0::/10")
	// Metadata services outside the link-local ranges: AWS, Google, Alibaba, Azure, Oracle.
	metadata = prefixes("fd00:ec2::/32", "fd20:ce::254/128", "100.100.100.200/32", "168.63.129.16/32", "192.0.0.192/32")
	// IPv6 addresses that end in an IPv4 address: compatible, translated and NAT64.
	endInIPv4 = prefixes("::/96", "::ffff:0:0:0/96", "64:ff9b::/96")
	sixToFour = netip.MustParsePrefix("2002::/16")
)

func prefixes(texts ...string) (list []netip.Prefix) {
	for _, text := range texts {
		list = append(list, netip.MustParsePrefix(text))
	}
	return list
}

func within(address netip.Addr, list []netip.Prefix) bool {
	for _, prefix := range list {
		if prefix.Contains(address) {
			return true
		}
	}
	return false
}

func classOf(address netip.Addr) class {
	address = address.Unmap().WithZone("")
	switch raw := address.As16(); {
	case address.IsLoopback() || address.IsUnspecified():
		return loopback
	case address.IsLinkLocalUnicast() || within(address, metadata):
		return linkLocal
	case within(address, endInIPv4):
		return classOf(netip.AddrFrom4([4]byte(raw[12:])))
	case sixToFour.Contains(address):
		return classOf(netip.AddrFrom4([4]byte(raw[2:6])))
	case address.IsPrivate() || !address.IsGlobalUnicast() || within(address, special):
		return private
	default:
		return public
	}
}

// classOfHost says what can be told without a lookup. A name is public until it is resolved.
func classOfHost(host string) class {
	if address, err := netip.ParseAddr(host); err == nil {
		return classOf(address)
	}
	if host == ComputerHost {
		return loopback
	}
	return public
}

// ownNetworks is this computer's own addresses and, since IPv6 gives a home's devices global ones, its IPv6 links.
func ownNetworks() (list []netip.Prefix) {
	addresses, _ := net.InterfaceAddrs()
	for _, address := range addresses {
		prefix, err := netip.ParsePrefix(address.String())
		if err != nil {
			continue
		}
		if prefix.Addr().Is4() || prefix.Bits() < 48 {
			prefix = netip.PrefixFrom(prefix.Addr(), prefix.Addr().BitLen())
		}
		list = append(list, prefix)
	}
	return list
}
