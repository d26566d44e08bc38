package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"path"

	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/link"
)

// ExecTool runs a command as an agent would: only once it is allowed.
func (m *Manager) ExecTool(ctx context.Context, name, requester string, args api.ExecArgs) (api.ExecResult, error) {
	return m.WatchExec(ctx, name, requester, args, func(string) {})
}

// WatchExec is an ExecTool that calls live once the command is allowed, and then with its output.
func (m *Manager) WatchExec(ctx context.Context, name, requester string, args api.ExecArgs, live func(string)) (result api.ExecResult, err error) {
	defer m.HoldAwake(name)()
	b, s, err := m.running(ctx, name)
	if err == nil {
		err = checkEnv(args.Env)
	}
	if err != nil {
		return result, err
	}
	if !path.IsAbs(args.Cwd) {
		args.Cwd = path.Join(workdir(s.record), args.Cwd)
	}
	ruling, err := m.decide(ctx, s.session, m.commandRequest(b, requester, args))
	if err != nil || !ruling.Allowed {
		return api.ExecResult{ExitCode: -1, Stderr: ruling.Reason}, err
	}
	tracked, err := m.trackTool(ctx, b, "exec", args.Command)
	if err != nil {
		return result, err
	}
	defer tracked()
	desk := m.parts.Desk
	show := func(text []byte) {
		desk.Output(ruling.Entry, string(text))
		live(string(text))
	}
	show(nil)
	ctx, release := m.untilPaused(ctx, b) // its timeout would stand still too
	defer release()
	reply, err := callTool(ctx, s.session, link.ToolCall{Tool: "exec"}, args, show)
	if err == nil {
		err = json.Unmarshal(reply.Result, &result)
	}
	if err != nil {
		desk.Output(ruling.Entry, "\n"+err.Error())
		desk.Finish(ruling.Entry, nil)
		return result, err
	}
	go desk.Finish(ruling.Entry, new(result.ExitCode)) // the caller need not wait for the disk
	return result, nil
}

// FileTool calls one of the five other tools. With host isolation, a path outside the shares asks first.
func (m *Manager) FileTool(ctx context.Context, name, requester, tool string, args, result any) error {
	defer m.HoldAwake(name)()
	b, s, err := m.running(ctx, name)
	if err != nil {
		return err
	}
	tracked, err := m.trackTool(ctx, b, tool, "")
	if err != nil {
		return err
	}
	reply, err := callTool(ctx, s.session, link.ToolCall{Tool: tool}, args, nil)
	tracked()
	if err == nil && reply.Outside != "" {
		action := map[string]string{"read": "read a file", "write": "write a file", "edit": "edit a file", "glob": "list a folder", "grep": "search a folder"}[tool]
		var ruling approval.Ruling
		ruling, err = m.decide(ctx, s.session, approval.Request{
			Sandbox: s.record.Name, Requester: requester, Kind: api.KindFile, Action: action, Subject: reply.Outside, Reason: "It lies outside the shared folders.",
		})
		if err != nil {
			return err
		}
		if !ruling.Allowed {
			return api.Errorf(api.CodeForbidden, "%s is outside the shared folders. %s", reply.Outside, ruling.Reason)
		}
		reply, err = callTool(ctx, s.session, link.ToolCall{Tool: tool, Granted: reply.Outside}, args, nil)
	}
	switch {
	case err != nil:
		return err
	case reply.Outside != "":
		return api.Errorf(api.CodeConflict, "The path now leads to %s, which is not what was allowed.", reply.Outside).Then("Try again.")
	}
	return json.Unmarshal(reply.Result, result)
}

// decide waits for a ruling for no longer than the sandbox runs.
func (m *Manager) decide(ctx context.Context, session *link.Session, request approval.Request) (approval.Ruling, error) {
	ctx, cancel := session.While(ctx, link.ErrBroken)
	defer cancel()
	ruling, err := m.parts.Desk.Decide(ctx, request)
	if errors.Is(err, context.Canceled) {
		err = context.Cause(ctx)
	}
	return ruling, err
}

func callTool(ctx context.Context, session *link.Session, call link.ToolCall, args any, live func([]byte)) (reply link.ToolReply, err error) {
	stream, err := session.Open(link.OpTool, call)
	if err != nil {
		return reply, err
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, stream.Close)()
	stream.Limit = link.MaxToolFrame
	if err = stream.SendJSON(api.ChannelStdin, args); err == nil {
		err = stream.Await(ctx, &reply, live)
	}
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return reply, err
}
