package store

// Turns is the part of a Sandbox that concerns its agent's work. Its JSON is a stored format: only add to it.
type Turns struct {
	// FirstPrompt is the start of what it was made for.
	FirstPrompt string `json:"firstPrompt,omitempty"`
	// Prompts wait for the agent, the next one first.
	Prompts []Prompt `json:"prompts,omitempty"`
}

// Prompt is one that the agent has not taken yet.
type Prompt struct {
	// ID is new for each try. A guest that has had it does not give it to the agent again.
	ID   string `json:"id"`
	Text string `json:"text"`
}
