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
	Age time.Duration `json:"age"`
}

// Signs show what an agent is doing where none of its hooks says it.
type Signs struct {
	// IdleTitles begin its terminal's title while it has no turn.
	IdleTitles []string `json:"idleTitles"`
	// Endings appear in its transcript when a turn is cut off.
	Endings []string `json:"endings"`
	// Questions are the tools with which it asks the person.
	Questions []string `json:"questions"`
}

// Add joins another agent's signs to these.
func (s *Signs) Add(other Signs) {
	s.IdleTitles = append(s.IdleTitles, other.IdleTitles...)
	s.Endings = append(s.Endings, other.Endings...)
	s.Questions = append(s.Questions, other.Questions...)
}

// Agents is the part of a Hello that concerns terminal agents.
type Agents struct {
	// Settings are files for /etc, by their paths there, which root is to own.
	Settings map[string]string `json:"settings"`
	Signs    Signs             `json:"signs"`
}
