package commands

import (
	"context"
	"encoding/json"
	"errors"
	"path"
	"strings"

	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/folder/undo"
	"paddock/backend/link"
	"paddock/backend/sandbox"
)

// fileActions word what the five file tools want.
var fileActions = map[string]string{
	"read": "read a file", "write": "write a file", "edit": "edit a file", "glob": "list a folder", "grep": "search a folder",
}

// beginTool waits while a tool that can write could not be undone.
func (f *Feature) beginTool(ctx context.Context, tool, label, text string) (end func(), err error) {
	if tool != "exec" && tool != "write" && tool != "edit" {
		f.Masks.Mounts().Check()
		return func() {}, nil
	}
	if err := f.History.BeginWhenProtected(ctx, f.track(undo.Agent, tool+" "+label, &end)); err != nil {
		return nil, err
	}
	return f.withMasks(text, end), nil
}

// ExecTool runs a command as an agent would: only once it is allowed. It then calls live, and again with each piece of output.
func (f *Feature) ExecTool(ctx context.Context, requester string, args api.ExecArgs, live func(string)) (result api.ExecResult, err error) {
	s, approvals := f.Sandbox, f.Sandbox.Manager.Approvals
	l, release, err := s.Use(ctx)
	if err != nil {
		return result, err
	}
	defer release()
	if err := sandbox.CheckEnv(args.Env); err != nil {
		return result, err
	}
	if !path.IsAbs(args.Cwd) {
		args.Cwd = path.Join(s.Workdir(), args.Cwd)
	}
	request := f.request(requester, args)
	request.Followed = true
	ruling, err := f.decide(ctx, l, request)
	if err != nil || !ruling.Allowed {
		return api.ExecResult{ExitCode: -1, Stderr: ruling.Reason}, err
	}
	approvals.Output(ruling.Entry, "")
	interrupted := func(why error) error {
		approvals.Interrupt(ruling.Entry, "\n"+why.Error())
		return why
	}
	end, err := f.beginTool(ctx, "exec", args.Command, args.Command)
	if err != nil {
		return result, interrupted(err)
	}
	defer end()
	show := func(text []byte) {
		approvals.Output(ruling.Entry, string(text))
		live(string(text))
	}
	live("")
	ctx, stop := s.UntilPaused(ctx) // its timeout would stand still too
	defer stop()
	reply, err := l.CallTool(ctx, link.ToolCall{Tool: "exec"}, args, show)
	if err == nil {
		err = json.Unmarshal(reply.Result, &result)
	}
	if err != nil {
		return result, interrupted(err)
	}
	go approvals.Finish(ruling.Entry, new(result.ExitCode)) // the caller need not wait for the disk
	return result, nil
}

// FileTool calls one of the five other tools. With host isolation, a path outside the shares asks first.
func (f *Feature) FileTool(ctx context.Context, requester, tool string, args, result any) error {
	return f.fileTool(ctx, tool, args, result, func(l *sandbox.Link, outside string) (approval.Ruling, error) {
		return f.decide(ctx, l, approval.Request{
			Sandbox: f.Sandbox.Name, Requester: requester, Kind: api.KindFile, Action: fileActions[tool],
			Subject: outside, Reason: "It lies outside the shared folders.",
		})
	})
}

// Peek reads a text file as the read tool does, but asks nobody: where that tool would, it fails.
func (f *Feature) Peek(ctx context.Context, path string) (string, error) {
	var result api.ReadResult
	refuse := func(*sandbox.Link, string) (approval.Ruling, error) { return approval.Ruling{}, nil }
	err := f.fileTool(ctx, "read", api.ReadArgs{Path: path}, &result, refuse)
	return result.Content, err
}

// askAbout decides on a path outside the shares.
type askAbout func(l *sandbox.Link, path string) (approval.Ruling, error)

func (f *Feature) fileTool(ctx context.Context, tool string, args, result any, ask askAbout) error {
	l, release, err := f.Sandbox.Use(ctx)
	if err != nil {
		return err
	}
	defer release()
	end, err := f.beginTool(ctx, tool, "", writtenPath(args))
	if err != nil {
		return err
	}
	reply, err := l.CallTool(ctx, link.ToolCall{Tool: tool}, args, nil)
	if end(); err == nil && reply.Outside != "" {
		var ruling approval.Ruling
		if ruling, err = ask(l, reply.Outside); err != nil {
			return err
		}
		if !ruling.Allowed {
			return api.Errorf(api.CodeForbidden, "%s", strings.TrimSpace(reply.Outside+" is outside the shared folders. "+ruling.Reason))
		}
		reply, err = l.CallTool(ctx, link.ToolCall{Tool: tool, Granted: reply.Outside}, args, nil)
	}
	switch {
	case err != nil:
		return err
	case reply.Outside != "":
		return api.Errorf(api.CodeConflict, "The path now leads to %s, which is not what was allowed.", reply.Outside).Then("Try again.")
	}
	return json.Unmarshal(reply.Result, result)
}

// writtenPath is the file that a tool's arguments would change. A name in its content is none that it makes.
func writtenPath(args any) string {
	switch args := args.(type) {
	case api.WriteArgs:
		return args.Path
	case api.EditArgs:
		return args.Path
	case json.RawMessage:
		var named struct{ Path string }
		_ = json.Unmarshal(args, &named) // the tool refuses them
		return named.Path
	}
	return ""
}

// decide waits for a ruling for no longer than the link lasts.
func (f *Feature) decide(ctx context.Context, l *sandbox.Link, request approval.Request) (approval.Ruling, error) {
	ctx, cancel := l.While(ctx, link.ErrBroken)
	defer cancel()
	ruling, err := f.Sandbox.Manager.Approvals.Decide(ctx, request)
	if errors.Is(err, context.Canceled) {
		err = context.Cause(ctx)
	}
	return ruling, err
}
