package api

// MCPServer is a server that the agents of a container use. It has a Command or a URL.
type MCPServer struct {
	Name    string            `json:"name"`
	Sandbox string            `json:"sandbox,omitempty" doc:"Empty for every container. A sandbox's own wins over one for all."`
	Command []string          `json:"command,omitempty" doc:"What an agent starts inside, and speaks to over stdio."`
	Env     map[string]string `json:"env,omitempty" doc:"For the command. Values enter the sandbox; ${NAME} is a key's placeholder."`
	URL     string            `json:"url,omitempty" doc:"Of a server that speaks streamable HTTP, as it is reached from inside."`
	Headers map[string]string `json:"headers,omitempty" doc:"For the URL. Their values are treated as those of env."`
}
