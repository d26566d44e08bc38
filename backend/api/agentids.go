package api

// The agents that code refers to by id.
const (
	DefaultAgent = "claude"
	ShellAgent   = "shell"
)
