package link

// What the service asks of a guest about the network.
const (
	OpPorts Op = "ports" // nothing → a frame of []Listener now and after each change
	OpDial  Op = "dial"  // a port, then a Pipe to the server on it
	OpLocal Op = "local" // the computer's ports that are to answer on localhost → those that are taken
)

// What a guest asks of the service about the network.
const (
	OpRelay    Op = "relay"    // Destination, then a Pipe
	OpLookup   Op = "lookup"   // Lookup → Records
	OpRedirect Op = "redirect" // nothing → nothing, once the kernel leads outgoing TCP connections to GuestPort
	OpOpen     Op = "open"     // a web address to offer to the person → nothing
	OpSSHAgent Op = "sshAgent" // nothing, then a Pipe
)

// The network's places inside every container.
const (
	GuestPort    = 3128 // on the loopback; it takes requests for the proxy, and all connections that would leave
	ProxyAddr    = "127.0.0.1:3128"
	ComputerHost = "host.paddock.internal"
	CABundle     = RunDir + "/ca.pem"       // the image's authorities and Hello's
	ExtraCAs     = RunDir + "/extra-ca.pem" // Hello's alone
	AptConfig    = RunDir + "/apt.conf"
	Browser      = RunDir + "/xdg-open"
	SSHAgent     = RunDir + "/ssh-agent.sock"
)

// MaxConnections is how many a sandbox may have open in each direction. It leaves the link room for commands and questions.
const MaxConnections = maxAccepted - 124

// Destination is the HOST:PORT that a program dialled. Where it is empty, the
// program names one itself, as to an HTTP proxy.
type Destination string

// Listener is a server inside.
type Listener struct {
	Port    int    `json:"port"`
	Program string `json:"program"`
}

// RecordType is what a program wants to know about a name.
type RecordType string

// The types. Addresses are not among them: they are made up inside.
const (
	RecordService RecordType = "SRV"
	RecordText    RecordType = "TXT"
)

// Lookup reports that a program looks a name up.
type Lookup struct {
	Name string     `json:"name"`
	Type RecordType `json:"type"`
}

// Records answer a Lookup.
type Records struct {
	Services []Service `json:"services,omitempty"`
	Texts    []string  `json:"texts,omitempty"`
}

// Service is an SRV record.
type Service struct {
	Target   string `json:"target"`
	Port     uint16 `json:"port"`
	Priority uint16 `json:"priority"`
	Weight   uint16 `json:"weight"`
}
