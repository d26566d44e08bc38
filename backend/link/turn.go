package link

// OpTurn is a guest's report of how an agent's turn goes: Turn → nothing, once the checkpoint is taken.
const OpTurn Op = "turn"

// TurnEvent is a moment in an agent's turn.
type TurnEvent string

// The events. A turn that is interrupted, or whose model fails, has no TurnEnds.
const (
	TurnStarts TurnEvent = "start"
	ToolStarts TurnEvent = "tool-start"
	ToolEnds   TurnEvent = "tool-end"
	TurnEnds   TurnEvent = "end"
)

// MaxCallID is the most bytes of a Call.
const MaxCallID = 200

// Turn is the argument of OpTurn.
type Turn struct {
	Event TurnEvent `json:"event"`
	Label string    `json:"label,omitempty"` // the start of the prompt, or the tool's name
	Call  string    `json:"call,omitempty"`  // the same for the start, the Gate and the end of one use of a tool
	Input string    `json:"input,omitempty"` // the start of a tool's command, or the path that it edits
	Agent int       `json:"agent,omitempty"` // its process
	Cut   bool      `json:"cut,omitempty"`   // of an end: the tool or the turn did not finish
}

// HookPath is the guest's program once more, as the agents' hook. It is always the service's own version, as their settings are.
const HookPath = BootDir + "/hook"
