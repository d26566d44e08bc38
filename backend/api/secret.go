package api

// Secret describes a stored key. No reply ever holds its value.
type Secret struct {
	ID      string   `json:"id"`
	Env     string   `json:"env" doc:"The variable that holds its placeholder inside."`
	Hosts   []string `json:"hosts" doc:"Where the relay may use it, as HOST or HOST:PORT."`
	Sandbox string   `json:"sandbox,omitempty" doc:"The one sandbox that gets it; empty for all."`
}

// SetSecret stores a key, or replaces one.
type SetSecret struct {
	Env     string   `json:"env"`
	Hosts   []string `json:"hosts"`
	Sandbox string   `json:"sandbox,omitempty"`
	Value   string   `json:"value"`
}
