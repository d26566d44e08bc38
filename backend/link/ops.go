package link

import (
	"encoding/json"

	"paddock/backend/api"
)

// Op names what a stream is for.
type Op string

// What the service asks of a guest.
const (
	OpHello    Op = "hello"    // Hello → Welcome; first on every link
	OpRun      Op = "run"      // Run, then process frames
	OpTerminal Op = "terminal" // Terminal, then process frames
	OpTool     Op = "tool"     // ToolCall, the arguments as one frame → output frames, ToolReply
	OpUsage    Op = "usage"    // nothing → Usage
	OpShutdown Op = "shutdown" // nothing → nothing; the guest ends
)

// What a guest asks of the service. It may ask and report, never decide.
const (
	OpGate Op = "gate" // Gate → Ruling
)

// ChannelTaken tells the service that a process has taken one frame of input.
// A service that waits for it never fills the stream, so the guest still
// notices a caller leave while the process is not reading.
const ChannelTaken api.Channel = 129

// Places inside every container.
const (
	BootDir   = "/.paddock" // read-only, from the computer
	GuestPath = BootDir + "/guest"
	HomeDir   = "/home/agent"
	RunDir    = "/run/paddock" // the guest's sockets, and the files that it writes at each start
)

// Hello tells a guest about its sandbox.
type Hello struct {
	UID     int          `json:"uid"`
	GID     int          `json:"gid"`
	Workdir string       `json:"workdir"`
	Shares  []api.Folder `json:"shares"` // by their paths inside
	Env     []string     `json:"env"`
	CAs     []byte       `json:"cas"`
	// Seeds are files for the agent's home, written only where there is none.
	Seeds map[string]string `json:"seeds"`
	// Computer is nil for a container that is to stay as its image has it.
	Computer *Computer `json:"computer,omitempty"`

	Agents Agents `json:"agents"`
}

// Welcome is a guest's answer to Hello.
type Welcome struct {
	Version int  `json:"version"`
	Caps    Caps `json:"caps"`
}

// Caps are the limits that the kernel shows inside; 0 where it shows none.
type Caps struct {
	CPUs   float64 `json:"cpus"`
	Memory int64   `json:"memory"`
	Pids   int64   `json:"pids"`
	// SwapUncapped is true if swap would let programs go beyond Memory.
	SwapUncapped bool `json:"swapUncapped,omitempty"`
}

// Run starts a process that ends with its stream.
type Run struct {
	Argv  []string  `json:"argv"`
	Env   []string  `json:"env,omitempty"`
	Stdin bool      `json:"stdin,omitempty"`
	TTY   *api.Size `json:"tty,omitempty"`
	Root  bool      `json:"root,omitempty"` // for preparing an image
}

// Terminal joins a process that outlives its streams, starting it if need be.
type Terminal struct {
	ID     string     `json:"id"`
	Argv   []string   `json:"argv"`
	Env    []string   `json:"env,omitempty"`
	Attach api.Attach `json:"attach"`
}

// ToolCall calls one of the six tools.
type ToolCall struct {
	Tool    string `json:"tool"`
	Granted string `json:"granted,omitempty"` // a path outside the shares that a person allowed
}

// ToolReply is a tool's result, or the path that it may not touch unasked.
type ToolReply struct {
	Result  json.RawMessage `json:"result,omitempty"`
	Outside string          `json:"outside,omitempty"`
}

// Usage is what a sandbox has consumed.
type Usage struct {
	CPUNanos int64 `json:"cpuNanos"`
	Memory   int64 `json:"memory"`
	Pids     int64 `json:"pids,omitempty"`
	// MemoryKills counts the processes that were killed at the memory cap.
	MemoryKills int64 `json:"memoryKills,omitempty"`
}

// Gate asks whether an agent may run a command.
type Gate struct {
	Command string `json:"command"`
	Cwd     string `json:"cwd"`
	Call    string `json:"call,omitempty"` // as in a Turn
	Hook    bool   `json:"hook,omitempty"` // it is a hook in the agent's own settings, and no tool
	// Agent is the process whose turn the command ends with. A subagent can outlast that turn, and names none.
	Agent int `json:"agent,omitempty"`
}

// Ruling answers a Gate.
type Ruling struct {
	Allow  bool   `json:"allow"`
	Reason string `json:"reason,omitempty"`
}
