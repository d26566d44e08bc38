package commands

import (
	"context"
	"encoding/json"
	"time"

	"paddock/backend/agent"
	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/folder/undo"
	"paddock/backend/link"
	"paddock/backend/sandbox"
)

// An interrupted turn reports no end. No model takes this long over one reply.
const turnSilence = time.Hour

// Serve has what the terminal agents' hooks ask answered.
func (f *Feature) Serve() {
	f.Sandbox.Handle(link.OpGate, hook(f.Sandbox, f.gate))
	f.Sandbox.Handle(link.OpTurn, hook(f.Sandbox, f.turn))
}

func hook[Args any](s *sandbox.Sandbox, answer func(context.Context, Args) (any, error)) link.Handler {
	return func(stream *link.Stream, request link.Request) error {
		var args Args
		if err := json.Unmarshal(request.Args, &args); err != nil {
			return err
		}
		ctx := stream.UntilPeerLeaves(s.Context())
		_ = s.AwaitSteady(s.Context()) // a hook that has waited for the service must not run before the masks are checked
		result, err := answer(ctx, args)
		switch {
		case s.Context().Err() != nil:
			return nil // with no answer, the guest asks the next service
		case err != nil:
			return err
		}
		return stream.Reply(result)
	}
}

func callID(reported string) string { return reported[:min(len(reported), link.MaxCallID)] }

func (f *Feature) request(requester string, args api.ExecArgs) approval.Request {
	s := f.Sandbox
	return approval.Request{
		Sandbox: s.Name, Requester: requester, Kind: api.KindCommand, Action: "run a command",
		Subject: args.Command, Cwd: args.Cwd, Env: args.Env, OnHost: !s.Can().Contain,
		Mode: func() api.ApprovalMode { return s.Record().Approval }, Undoable: s.Undoable,
	}
}

func (f *Feature) gate(ctx context.Context, gate link.Gate) (any, error) {
	s, requester, call := f.Sandbox, "An agent", callID(gate.Call)
	definition, err := agent.Find(s.Record().Agent)
	if err == nil && definition.ID != agent.Shell {
		requester = definition.Title
	}
	if gate.Hook {
		return f.gateOwnHook(ctx, requester, gate)
	}
	f.History.Work().ToolWaits(call)
	f.Masks.Mounts().ToolWaits(call)
	ruling, err := s.Manager.Approvals.Decide(ctx, f.request(requester, api.ExecArgs{Command: gate.Command, Cwd: gate.Cwd}))
	if ruling.Allowed {
		err = f.History.BeginWhenProtected(ctx, func(h undo.Sandbox) error { return h.ToolAllowed(s.Context(), call) })
		f.Masks.Mounts().ToolAllowed(call, gate.Command)
		if !definition.TurnsOnly {
			f.unfinished.add(toolUse{gate.Agent, call}, ruling.Entry)
		}
	}
	return link.Ruling{Allow: ruling.Allowed, Reason: ruling.Reason}, err
}

// turn serves a report of a turn. All that a guest can bring about with one is a checkpoint.
func (f *Feature) turn(ctx context.Context, turn link.Turn) (_ any, err error) {
	s, h, mounts, call := f.Sandbox, f.History.Work(), f.Masks.Mounts(), callID(turn.Call)
	f.reported.Touch()
	defer s.Awake.Hold()()
	switch turn.Event {
	case link.TurnStarts:
		mounts.EndTools()
		mounts.Check()
		err = h.TurnStarts(s.Context(), turn.Label)
		if definition, _ := agent.Find(s.Record().Agent); err == nil && definition.TurnsOnly {
			err = h.ToolStarts(s.Context(), "", turn.Label) // the whole turn is its work
		}
	case link.ToolStarts:
		err = f.History.BeginWhenProtected(ctx, func(h undo.Sandbox) error { return h.ToolStarts(s.Context(), call, turn.Label) })
		mounts.ToolStarts(call, turn.Input)
	case link.ToolEnds:
		mounts.ToolEnds(call)
		if entries := f.unfinished.take(func(use toolUse) bool { return use.call == call }); turn.Cut {
			f.interrupted(entries, "The agent did not finish this command.")
		}
		err = h.ToolEnds(s.Context(), call, turn.Label)
	case link.TurnEnds:
		mounts.EndTools()
		// A turn that is not cut short may leave a server running.
		if entries := f.unfinished.take(func(use toolUse) bool { return use.agent == turn.Agent }); turn.Cut {
			f.interrupted(entries, "The agent's turn was interrupted.")
		}
		err = h.TurnEnds(s.Context())
	default:
		err = api.Errorf(api.CodeInvalid, "A turn has no event %.40q.", turn.Event)
	}
	return nil, err
}

// Linked gives a turn that an earlier service knew of its full time.
func (f *Feature) Linked(context.Context, *sandbox.Link) error {
	f.reported.Touch()
	return nil
}

// Stopped implements sandbox.Feature.
func (f *Feature) Stopped(bool) {
	f.interrupted(f.unfinished.take(func(toolUse) bool { return true }), "The sandbox stopped before the command ended.")
}

func (f *Feature) interrupted(entries []int64, why string) {
	for _, entry := range entries {
		f.Sandbox.Manager.Approvals.Interrupt(entry, why)
	}
}

// InTurn reports whether a terminal agent is at work.
func (f *Feature) InTurn() bool {
	inTurn, inTool := f.History.Work().AtWork()
	return inTool || inTurn && f.reported.Quiet() < turnSilence
}
