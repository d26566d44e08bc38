package sandbox

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/network/relay"
	"paddock/backend/store"
)

// mcpChanges orders the changes to the lists of MCP servers, and counts them.
type mcpChanges struct {
	sync.Mutex
	revision atomic.Int64
}

// MCPRevision grows when a list of MCP servers changes.
func (m *Manager) MCPRevision() int64 { return m.mcp.revision.Load() }

// mcpScope spells a sandbox's name as it is stored, and finds it. The empty name stands for all.
func (m *Manager) mcpScope(name string) (string, []*box, error) {
	if name == "" {
		return "", m.all(), nil
	}
	b, err := m.find(name)
	if err != nil {
		return "", nil, err
	}
	record := m.read(b).record
	if record.Isolation == api.Host {
		return "", nil, api.Errorf(api.CodeInvalid, "%s has host isolation, where Paddock sets up no agent and no MCP server.", record.Name).Then("Use a container.")
	}
	return record.Name, []*box{b}, nil
}

// MCPServers lists a sandbox's servers and those for every container; for the empty name, only the latter.
func (m *Manager) MCPServers(sandbox string) ([]api.MCPServer, error) {
	sandbox, _, err := m.mcpScope(sandbox)
	if err != nil {
		return nil, err
	}
	return m.parts.Store.MCPServers(sandbox)
}

// SetMCPServer adds a server, or replaces the one with its sandbox and name. Agents find it at their next start.
func (m *Manager) SetMCPServer(ctx context.Context, server api.MCPServer) error {
	return m.changeMCPServers(ctx, server.Sandbox, func(sandbox string, present []api.MCPServer) error {
		server.Sandbox = sandbox
		if err := agent.CheckMCPServer(server, present); err != nil {
			return err
		}
		return m.parts.Store.PutMCPServer(server)
	})
}

// RemoveMCPServer takes a server off a sandbox's list, or off the one for all.
func (m *Manager) RemoveMCPServer(ctx context.Context, sandbox, name string) error {
	return m.changeMCPServers(ctx, sandbox, func(sandbox string, present []api.MCPServer) error {
		switch at := slices.IndexFunc(present, func(server api.MCPServer) bool { return server.Name == name }); {
		case at < 0:
			return api.Errorf(api.CodeNotFound, "That list has no MCP server named %.40q.", name).Then("See them with `paddock mcp-server ls`.")
		case present[at].Sandbox != sandbox:
			return api.Errorf(api.CodeNotFound, "%s is a server for every container.", name).Then("Remove it for all with `paddock mcp-server rm --global %s`.", name)
		}
		return m.parts.Store.DeleteMCPServer(sandbox, name)
	})
}

func (m *Manager) changeMCPServers(ctx context.Context, sandbox string, change func(sandbox string, present []api.MCPServer) error) error {
	sandbox, boxes, err := m.mcpScope(sandbox)
	if err != nil {
		return err
	}
	m.mcp.Lock()
	defer m.mcp.Unlock()
	present, err := m.parts.Store.MCPServers(sandbox)
	if err == nil {
		err = change(sandbox, present)
	}
	if err != nil {
		return err
	}
	m.mcp.revision.Add(1)
	defer m.parts.Changed()
	var refreshes sync.WaitGroup
	for _, b := range boxes {
		if s := m.read(b); s.state == api.Running {
			refreshes.Go(func() { m.refreshMCP(ctx, b) })
		} else {
			go func() { // one that is starting may have had its files written already
				b.busy.Lock()
				defer b.busy.Unlock()
				m.refreshMCP(ctx, b)
			}()
		}
	}
	refreshes.Wait()
	return nil
}

func (m *Manager) refreshMCP(ctx context.Context, b *box) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()
	if err := m.refresh(ctx, b); err != nil {
		slog.Warn("a sandbox keeps its old MCP servers until it starts again", "error", err)
	}
}

// placeMCP adds to what an agent's files may say the servers, and the variables that those need to reach a host.
func (m *Manager) placeMCP(record store.Sandbox, place *agent.Place) {
	var err error
	if place.MCPServers, err = m.parts.Store.MCPServers(record.Name); err != nil {
		slog.Warn("a sandbox's agents get no MCP servers", "sandbox", record.Name, "error", err)
	}
	place.NetworkEnv = slices.Concat(record.Packages.Env, relay.Environment(), []string{"BROWSER", "SSH_AUTH_SOCK"})
}
