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

// UnattendedMode is who decided, in the log, on what would have raised a card in an unattended sandbox.
const UnattendedMode = "unattended mode"

// UnattendedAdvice follows such a denial, for the agent.
const UnattendedAdvice = "Do not try it again. Go on without it if you can, and say in your last message what was denied."
