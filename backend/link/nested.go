package link

// A sandbox with containers runs an engine of its own. These name what the service, the guest and that engine's launcher share.
const (
	// ProcFolder, in BootDir, is where a mounter shows all of /proc, read-only.
	// The kernel gives a container a /proc of its own only where one is in full view, and with no more rights than that one.
	ProcFolder = "proc"
	// NestedSocket is where the launcher hands the guest the sockets of the engine's network.
	NestedSocket = RunDir + "/nested.sock"
)

// Trial is what came of trying one part of the engine.
type Trial struct {
	Part string `json:"part"`
	// Failure is empty if it works.
	Failure string `json:"failure,omitempty"`
}

// The parts that are tried. Without PartEngine no other is.
const (
	PartEngine  = "engine"
	PartBuild   = "build"
	PartRun     = "run"
	PartPorts   = "ports"
	PartNames   = "names"
	PartRelay   = "relay"
	PartCompose = "compose"
)
