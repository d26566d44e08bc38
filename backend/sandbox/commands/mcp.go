package commands

import (
	"context"
	"fmt"

	"paddock/backend/agent/approval"
	"paddock/backend/agent/mcptools"
	"paddock/backend/api"
	"paddock/backend/folder/undo"
	"paddock/backend/sandbox"
)

// MCP is a sandbox's MCP servers, as the built-in agent uses them.
type MCP struct {
	*Feature
	// Authorities are those that the sandbox trusts.
	Authorities func() []byte
}

func (m MCP) inside(l *sandbox.Link) mcptools.Inside {
	return mcptools.Inside{Session: l.Session, Life: l.Context, Authorities: m.Authorities}
}

// Tools lists the servers' tools, and says what is missing. If there are servers, it calls starting first.
func (m MCP) Tools(ctx context.Context, starting func()) (tools []mcptools.Tool, problems []string, err error) {
	if !m.Sandbox.Can().Contain {
		return nil, nil, nil
	}
	l, release, err := m.Sandbox.Use(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer release()
	servers := m.Agents.Servers()
	if len(servers) > 0 {
		starting()
		m.Masks.Mounts().Check()
	}
	tools, problems = m.mcp.Tools(ctx, m.inside(l), servers)
	return tools, problems, ctx.Err()
}

// Call uses a tool behind its checkpoint and its masks, and logs that. As with a terminal agent, it needs no approval.
func (m MCP) Call(ctx context.Context, requester string, tool mcptools.Tool, arguments []byte) (mcptools.Result, error) {
	s, approvals := m.Sandbox, m.Sandbox.Manager.Approvals
	l, release, err := s.Use(ctx)
	if err != nil {
		return mcptools.Result{}, err
	}
	defer release()
	var end func()
	if err := m.History.BeginWhenProtected(ctx, m.track(undo.Agent, tool.Name, &end)); err != nil {
		return mcptools.Result{}, err
	}
	defer m.withMasks(string(arguments), end)()
	entry, err := approvals.Admit(approval.Request{
		Sandbox: s.Name, Requester: requester, Kind: api.KindTool, Subject: fmt.Sprintf("%s %.4096s", tool.Name, arguments),
	})
	if err != nil {
		return mcptools.Result{}, err
	}
	approvals.Output(entry, "")
	defer approvals.Finish(entry, nil)
	ctx, stop := s.UntilPaused(ctx)
	defer stop()
	result, err := m.mcp.Call(ctx, m.inside(l), tool, arguments)
	if approvals.Output(entry, result.Text); err != nil {
		approvals.Output(entry, err.Error())
	}
	return result, err
}
