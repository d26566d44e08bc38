package api

import "time"

// AgentState is what a sandbox's agent is doing.
type AgentState string

// The states of an agent. Finished says only that a turn is over; its outcome says how it went.
const (
	AgentWorking  AgentState = "working"
	AgentWaiting  AgentState = "waiting"
	AgentFinished AgentState = "finished"
)

// AgentOutcome is how a turn ended.
type AgentOutcome string

// The outcomes.
const (
	AgentDone        AgentOutcome = "done"
	AgentFailed      AgentOutcome = "failed"
	AgentInterrupted AgentOutcome = "interrupted"
)

// AgentStatus is an agent's state, as the agent itself reports it.
type AgentStatus struct {
	State AgentState `json:"state" enum:"working,waiting,finished" doc:"Waiting is for the person: an approval, or a question of the agent's."`
	Since time.Time  `json:"since" doc:"When the turn began or, once it is finished, when it ended."`

	Outcome  AgentOutcome `json:"outcome,omitempty" enum:"done,failed,interrupted" doc:"How a finished turn ended."`
	Reason   string       `json:"reason,omitempty" doc:"Why it failed, or waits with no card. It may quote the agent, so it is untrusted."`
	Activity string       `json:"activity,omitempty" doc:"What it is working on, such as: editing theme.css. It is untrusted."`
	Queued   int          `json:"queued,omitempty" doc:"How many prompts wait. They count as a turn that is under way."`
}

// Busy says whether a turn is under way. The status may be nil.
func (s *AgentStatus) Busy() bool {
	return s != nil && (s.State == AgentWorking || s.State == AgentWaiting)
}

// Unfinished says whether the last turn ended before its work did. The status may be nil.
func (s *AgentStatus) Unfinished() bool {
	return s != nil && (s.Outcome == AgentFailed || s.Outcome == AgentInterrupted)
}

// AgentGate says how an agent's shell commands get to the rules.
type AgentGate string

// The kinds of gate. Each is a check on a cooperating agent; the container is the boundary.
const (
	GatePinned     AgentGate = "pinned"     // by a hook that the agent's own settings cannot switch off
	GateSwitchable AgentGate = "switchable" // by a hook that they can
	GateNone       AgentGate = "none"
)

// BrokenAgent is a definition of the person's that is passed over.
type BrokenAgent struct {
	ID      string `json:"id"`
	Folder  string `json:"folder"`
	Problem string `json:"problem"`
}

// InstalledAgent is an agent, and what new sandboxes get of it.
type InstalledAgent struct {
	ID          string    `json:"id"`
	Title       string    `json:"title"`
	Gate        AgentGate `json:"gate" enum:"pinned,switchable,none"`
	Installed   bool      `json:"installed" doc:"New sandboxes start with no download."`
	Version     string    `json:"version,omitempty"`
	Installable bool      `json:"installable" doc:"It has steps that install it."`
}

// AgentCatalog lists the terminal agents, without the shell.
type AgentCatalog struct {
	Agents  []InstalledAgent `json:"agents"`
	Folder  string           `json:"folder" doc:"Where a person's own definitions go, each in a folder."`
	Broken  []BrokenAgent    `json:"broken"`
	Problem *Error           `json:"problem,omitempty" doc:"Why it is not known which are installed."`
}

// InstallAgent installs an agent, or updates it.
type InstallAgent struct {
	Sandbox  string `json:"sandbox,omitempty" doc:"Install it in this running sandbox, rather than for new ones."`
	Version  string `json:"version,omitempty" doc:"Defaults to the newest."`
	Endpoint string `json:"endpoint,omitempty"`
}
