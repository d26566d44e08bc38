package chat

import (
	"context"
	"slices"

	"paddock/backend/agent/mcptools"
	"paddock/backend/agent/toolspec"
	"paddock/backend/api"
	"paddock/backend/store"
)

// gatherTools settles the turn's tools: the six, and those of the sandbox's MCP servers.
func (u *turn) gatherTools(ctx context.Context) error {
	tools, problems, err := u.parts.Sandboxes.MCPTools(ctx, u.sandbox.Name, func() { u.delay("Waiting for the MCP servers.") })
	if u.delay(""); err != nil {
		return err
	}
	u.mcp, u.tools = map[string]mcptools.Tool{}, slices.Clone(toolspec.All())
	for _, tool := range tools {
		u.mcp[tool.Name], u.tools = tool, append(u.tools, tool.Spec)
	}
	for _, problem := range problems {
		u.warn(problem)
	}
	return nil
}

func (u *turn) isMCP(tool string) bool {
	_, found := u.mcp[tool]
	return found
}

func (u *turn) useMCP(ctx context.Context, item store.ChatItem, arguments []byte) (api.ChatCall, error) {
	result, err := u.parts.Sandboxes.CallMCP(ctx, u.sandbox.Name, api.BuiltInAgent, u.mcp[item.Call.Tool], arguments)
	if result.Failed {
		return api.ChatCall{State: api.CallFailed, Output: result.Text}, err
	}
	return api.ChatCall{State: api.CallDone, Output: result.Text}, err
}
