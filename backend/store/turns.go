package store

import (
	"time"

	"paddock/backend/api"
)

// Terminals stands for the terminal agents in StatusOf. Any other name there is a conversation of the built-in agent.
const Terminals = "terminals"

// Turns is the part of a Sandbox that concerns its agent's work. Its JSON is a stored format: only add to it.
type Turns struct {
	// FirstPrompt is the start of what it was made for, and LastPrompt is the whole of what its last turn was on.
	FirstPrompt string `json:"firstPrompt,omitempty"`
	LastPrompt  string `json:"lastPrompt,omitempty"`
	// Prompts wait for the agent, the next one first.
	Prompts []Prompt `json:"prompts,omitempty"`
	// Conversation is the terminal agent's own id for the one that it last had a turn in.
	Conversation string `json:"conversation,omitempty"`
	// Status is that of the turn which most concerns the person, and StatusOf says whose that is.
	Status   api.AgentStatus `json:"agentStatus,omitzero"`
	StatusOf string          `json:"agentStatusOf,omitempty"`
	// Unattended denies what would raise a card.
	Unattended bool `json:"unattended,omitempty"`
}

// Prompt is one that the agent has not taken yet. One with no text only starts the terminal agent, with Args.
type Prompt struct {
	// ID is new for each try. A guest that has had it does not give it to the agent again.
	ID   string   `json:"id"`
	Text string   `json:"text"`
	Args []string `json:"args,omitempty"`
	// Chat is set if it is for the built-in agent.
	Chat bool `json:"chat,omitempty"`
	// Since is when it was queued, or when it failed.
	Since time.Time `json:"since"`
	// Stalled says that the agent has it, and has long begun no turn.
	Stalled bool `json:"stalled,omitempty"`
	// Failure is why the agent did not take it. It then waits for another try.
	Failure string `json:"failure,omitempty"`
}
