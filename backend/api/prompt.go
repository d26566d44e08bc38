package api

// The limits of what waits for an agent. A prompt has to fit into one argument of a program.
const (
	MaxPrompt        = 100 << 10
	MaxQueuedPrompts = 20
)

// Tell gives a sandbox's agent its next prompt.
type Tell struct {
	Text string `json:"text" doc:"Up to 100 KB. It reaches the model as text, and never as a command of the agent's."`
}

// StartAgent starts a sandbox's terminal agent with nobody attached.
type StartAgent struct {
	Args []string `json:"args,omitempty"`
}
