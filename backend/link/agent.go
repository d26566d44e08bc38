package link

import (
	"time"

	"paddock/backend/api"
)

// OpAgent follows a guest's agents: nothing → an AgentReport at once, and another at each change.
const OpAgent Op = "agent"

// AgentReport is what the agents in a sandbox are doing. It has no state until one has had a turn.
type AgentReport struct {
	State api.AgentState `json:"state"`
	// Age is how long ago the turn began or ended. The clock of an engine's VM cannot be relied on.
	Age     time.Duration    `json:"age"`
	Outcome api.AgentOutcome `json:"outcome,omitempty"`
	Reason  string           `json:"reason,omitempty"`

	Conversation Conversation `json:"conversation"`
	Delivery     Delivery     `json:"delivery"`

	// Log has the entries that this stream has not had. They are numbered anew by each Guest, which is an id of its run.
	Log   []api.AgentLogEntry `json:"log,omitempty"`
	Guest string              `json:"guest,omitempty"`
	// More says that entries follow, and that the rest of the report is ahead of these.
	More bool `json:"more,omitempty"`
}

// Conversation is the one in which an agent last took a prompt.
type Conversation struct {
	ID string `json:"id"`
	// Own is true if that was in the terminal of the sandbox's own agent.
	Own bool `json:"own"`
}

// Delivery is how far the latest Prompt has come.
type Delivery struct {
	ID      string `json:"id"`
	Taken   bool   `json:"taken"`
	Stalled bool   `json:"stalled"`
}

// Quote finds a text in a transcript of JSON lines.
type Quote struct {
	// Line is a part of the lines that have it, and Path names the fields that lead to it, with dots between them.
	Line string `json:"line"`
	Path string `json:"path"`
}

// Signs show what an agent is doing where none of its hooks says it.
type Signs struct {
	// IdleTitles begin its terminal's title while it has no turn.
	IdleTitles []string `json:"idleTitles"`
	// Endings appear in its transcript when a turn is cut off.
	Endings []string `json:"endings"`
	// Questions are the tools with which it asks the person.
	Questions []string `json:"questions"`
	// Replies are what it says, and Failures are why its model gave no answer.
	Replies  []Quote `json:"replies"`
	Failures []Quote `json:"failures"`
}

// Add joins another agent's signs to these.
func (s *Signs) Add(other Signs) {
	s.IdleTitles = append(s.IdleTitles, other.IdleTitles...)
	s.Endings = append(s.Endings, other.Endings...)
	s.Questions = append(s.Questions, other.Questions...)
	s.Replies = append(s.Replies, other.Replies...)
	s.Failures = append(s.Failures, other.Failures...)
}

// Agents is the part of a Hello that concerns terminal agents.
type Agents struct {
	// Settings are files for /etc, by their paths there, which root is to own.
	Settings map[string]string `json:"settings"`
	Signs    Signs             `json:"signs"`
	// LoginFile is a path in the home that is to lead into LoginDir.
	LoginFile string `json:"loginFile,omitempty"`
}

// LoginDir is where a task has the login that it shares with the others of its project. It is not the top of its volume,
// since Claude Code takes a lock beside it.
const (
	LoginVolume = "/var/lib/paddock-login"
	LoginDir    = LoginVolume + "/agent"
)
