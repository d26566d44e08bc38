package dockerd

import "net/netip"

// The engine's network has no way out but these addresses, from the range that is set aside for benchmarks.
var (
	// Outside holds all of them.
	Outside = netip.MustParsePrefix("198.18.0.0/15")
	// StandIns are the addresses that names get. Those of 127/8 would not leave a container.
	StandIns = netip.MustParsePrefix("198.18.0.0/16")
	// Gateway has the name server, and takes the connections to all the others.
	Gateway = netip.MustParseAddr("198.19.0.1")
	// Sandbox stands for the sandbox's localhost.
	Sandbox = netip.MustParseAddr("198.19.0.2")
	// Computer stands for link.ComputerHost.
	Computer = netip.MustParseAddr("198.19.0.3")
)
