package store

// Lifetime is the part of a Sandbox that says when it ends by itself.
type Lifetime struct {
	Ephemeral   bool   `json:"ephemeral,omitempty"`
	IdleSeconds int64  `json:"idleSeconds,omitempty"`
	StopNote    string `json:"stopNote,omitempty"` // about its last stop
	Resumed     string `json:"resumed,omitempty"`  // about the last time that its engine ended it
}
