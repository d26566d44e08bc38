package link

// OpPrompt gives a terminal agent a prompt, or starts it: Prompt → nothing, once the agent has taken it.
// It waits for the end of a turn that is under way. A repeat with the same ID only waits for the first one's result.
const OpPrompt Op = "prompt"

// Prompt is the argument of OpPrompt.
type Prompt struct {
	ID       string `json:"id"`
	Terminal string `json:"terminal"`
	// Text is typed to an agent that runs. It is empty if the agent is only to be started.
	Text string `json:"text"`
	// To start the agent, these three are joined: its command, what takes up its conversation, and what says the text.
	Command []string `json:"command"`
	Resume  []string `json:"resume"`
	Args    []string `json:"args"`
	// TypeOnResume is for an agent that passes over Args when it takes up a conversation.
	TypeOnResume bool `json:"typeOnResume"`
}
