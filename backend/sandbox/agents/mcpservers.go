package agents

import (
	"slices"
	"sync"
	"sync/atomic"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/sandbox"
)

// MCPServers edits the lists of MCP servers, of one sandbox or, for the empty name, of every container.
// An edit returns the sandboxes to refresh. Agents find it at their next start.
type MCPServers struct {
	Sandboxes *sandbox.Manager

	mu       sync.Mutex // is held for the whole of an edit
	revision atomic.Int64
}

// Revision grows when a list changes.
func (m *MCPServers) Revision() int64 { return m.revision.Load() }

// scope spells a sandbox's name as it is stored.
func (m *MCPServers) scope(name string) (string, []*sandbox.Sandbox, error) {
	if name == "" {
		return "", m.Sandboxes.All(), nil
	}
	s, err := m.Sandboxes.Find(name)
	switch {
	case err != nil:
		return "", nil, err
	case !s.Can().Contain:
		return "", nil, api.Errorf(api.CodeInvalid, "%s has host isolation, where Paddock sets up no agent and no MCP server.", s.Name).
			Then("Use a container.")
	}
	return s.Name, []*sandbox.Sandbox{s}, nil
}

// List returns a sandbox's servers and those for every container; for the empty name, only the latter.
func (m *MCPServers) List(name string) ([]api.MCPServer, error) {
	name, _, err := m.scope(name)
	if err != nil {
		return nil, err
	}
	return m.Sandboxes.Store.MCPServers(name)
}

// Put adds a server, or replaces the one with its sandbox and name.
func (m *MCPServers) Put(server api.MCPServer) ([]*sandbox.Sandbox, error) {
	return m.edit(server.Sandbox, func(scope string, present []api.MCPServer) error {
		server.Sandbox = scope
		if err := agent.CheckMCPServer(server, present); err != nil {
			return err
		}
		return m.Sandboxes.Store.PutMCPServer(server)
	})
}

// Delete takes a server off a list.
func (m *MCPServers) Delete(sandboxName, name string) ([]*sandbox.Sandbox, error) {
	return m.edit(sandboxName, func(scope string, present []api.MCPServer) error {
		switch at := slices.IndexFunc(present, func(server api.MCPServer) bool { return server.Name == name }); {
		case at < 0:
			return api.Errorf(api.CodeNotFound, "That list has no MCP server named %.40q.", name).Then("See them with `paddock mcp-server ls`.")
		case present[at].Sandbox != scope:
			return api.Errorf(api.CodeNotFound, "%s is a server for every container.", name).
				Then("Remove it for all with `paddock mcp-server rm --global %s`.", name)
		}
		return m.Sandboxes.Store.DeleteMCPServer(scope, name)
	})
}

func (m *MCPServers) edit(name string, edit func(scope string, present []api.MCPServer) error) ([]*sandbox.Sandbox, error) {
	scope, sandboxes, err := m.scope(name)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	present, err := m.Sandboxes.Store.MCPServers(scope)
	if err == nil {
		err = edit(scope, present)
	}
	if err != nil {
		return nil, err
	}
	m.revision.Add(1)
	m.Sandboxes.Changed()
	return sandboxes, nil
}
