package link

// What the service asks of a guest about the network.
const (
	OpPorts Op = "ports"
	OpDial  Op = "dial"
	OpLocal Op = "local"
)
