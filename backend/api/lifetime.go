package api

// Lifetime says when a sandbox ends by itself.
type Lifetime struct {
	Ephemeral bool   `json:"ephemeral,omitempty" doc:"It is removed when it stops, unless it holds work that is not applied."`
	Idle      string `json:"idle,omitempty" doc:"It stops after this long unused, such as \"1 h 30 min\"."`
	StopNote  string `json:"stopNote,omitempty" doc:"While it is stopped: that it was idle, or why an ephemeral one is still here."`
	Resumed   string `json:"resumed,omitempty" doc:"What a cluster did to it, after which it was started again. It stays until a stop."`
	Removed   bool   `json:"removed,omitempty" doc:"In the reply to a stop: it was ephemeral, and is gone."`
}

// ChangeLifetime sets a Lifetime. What is left out stays as it is.
type ChangeLifetime struct {
	Ephemeral *bool  `json:"ephemeral,omitempty"`
	Idle      string `json:"idle,omitempty" maxLength:"100" doc:"As people type it: 30m, 1h30, \"2 hours\", or off."`
}
