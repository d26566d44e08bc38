package features

import (
	"context"

	"paddock/backend/agent/mcptools"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/commands"
	"paddock/backend/sandbox/network"
)

func (t Tools) mcp(name string) (commands.MCP, error) {
	s, err := t.Find(name)
	if err != nil {
		return commands.MCP{}, err
	}
	return commands.MCP{Feature: sandbox.Of[*commands.Feature](s), Authorities: sandbox.Of[*network.Feature](s).Relay.Authorities}, nil
}

// MCPTools implements chat.Sandboxes.
func (t Tools) MCPTools(ctx context.Context, name string, starting func()) ([]mcptools.Tool, []string, error) {
	servers, err := t.mcp(name)
	if err != nil {
		return nil, nil, err
	}
	return servers.Tools(ctx, starting)
}

// CallMCP implements chat.Sandboxes.
func (t Tools) CallMCP(ctx context.Context, name, requester string, tool mcptools.Tool, arguments []byte) (mcptools.Result, error) {
	servers, err := t.mcp(name)
	if err != nil {
		return mcptools.Result{}, err
	}
	return servers.Call(ctx, requester, tool, arguments)
}
