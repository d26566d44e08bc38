package sandbox

import (
	"encoding/json"

	"paddock/backend/agent"
	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/folder/undo"
	"paddock/backend/link"
)

// answerGuest serves what a guest asks. Treat it as the agent: the sandbox is
// the one whose link this is, whatever the request says.
func (m *Manager) answerGuest(b *box, stream *link.Stream, request link.Request) error {
	if request.Op == link.OpGate || request.Op == link.OpTurn {
		m.awaitMasks(b)
	}
	switch request.Op {
	case link.OpGate:
		var gate link.Gate
		if err := json.Unmarshal(request.Args, &gate); err != nil {
			return err
		}
		requester := "An agent"
		if definition, err := agent.Find(m.read(b).record.Agent); err == nil && definition.ID != agent.Shell {
			requester = definition.Title
		}
		ctx, call := stream.UntilPeerLeaves(m.ctx), callID(gate.Call)
		m.historyOf(m.read(b).record).ToolWaits(call)
		m.read(b).covers.mounts.ToolWaits(call)
		ruling, err := m.parts.Desk.Decide(ctx, m.commandRequest(b, requester, api.ExecArgs{Command: gate.Command, Cwd: gate.Cwd}))
		if ruling.Allowed {
			err = m.whenProtected(ctx, b, func(h undo.Sandbox) error { return h.ToolAllowed(m.ctx, call) })
			m.read(b).covers.mounts.ToolAllowed(call)
		}
		if m.ctx.Err() != nil {
			return nil // with no answer, the guest asks the next service
		}
		if err != nil {
			return err
		}
		return stream.Reply(link.Ruling{Allow: ruling.Allowed, Reason: ruling.Reason})
	case link.OpTurn:
		return m.answerTurn(b, stream, request)
	default:
		return m.answerNetwork(b, stream, request)
	}
}

func (m *Manager) commandRequest(b *box, requester string, args api.ExecArgs) approval.Request {
	return approval.Request{
		Sandbox: m.read(b).record.Name, Requester: requester, Kind: api.KindCommand, Action: "run a command",
		Subject: args.Command, Cwd: args.Cwd, Env: args.Env, OnHost: m.read(b).record.Isolation == api.Host,
		Mode: func() api.ApprovalMode { return m.read(b).record.Approval },
	}
}
