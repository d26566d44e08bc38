//go:build unix

package guest

import (
	"context"
	"encoding/json"
	"errors"
	"runtime/debug"

	"paddock/backend/api"
	"paddock/backend/guest/tool"
	"paddock/backend/link"
)

func (g *guest) callTool(stream *link.Stream, call link.ToolCall) error {
	stream.Limit = link.MaxToolFrame
	_, args, err := stream.Receive()
	if err != nil {
		return err
	}
	hello, runner := g.current()
	workspace := tool.Workspace{
		Workdir: hello.Workdir, Confined: g.platform.confined(), Env: environ(hello.Env), Runner: runner, Granted: call.Granted,
	}
	for _, share := range hello.Shares {
		workspace.Shares = append(workspace.Shares, tool.Share{Path: share.Path, ReadOnly: share.Mode == api.ReadOnly})
	}
	exec := func(ctx context.Context, args api.ExecArgs) (api.ExecResult, error) {
		began := g.kills.look()
		result, err := workspace.Exec(ctx, args, func(text string) { _ = stream.Send(api.ChannelStdout, []byte(text)) })
		if err == nil {
			g.kills.toolResult(began, &result)
		}
		return result, err
	}
	run, known := map[string]toolFunc{
		"exec": inJSON(exec), "read": inJSON(workspace.Read), "write": inJSON(workspace.Write),
		"edit": inJSON(workspace.Edit), "glob": inJSON(workspace.Glob), "grep": inJSON(workspace.Grep),
	}[call.Tool]
	if !known {
		return api.Errorf(api.CodeNotFound, "This sandbox has no tool named %q.", call.Tool).Then("Stop it and start it again.")
	}
	result, err := run(stream.UntilPeerLeaves(context.Background()), args)
	if len(args)+len(result) > api.MaxMessage {
		defer debug.FreeOSMemory() // it counts against the sandbox's cap
	}
	if outside, ok := errors.AsType[*tool.OutsideError](err); ok {
		return stream.Reply(link.ToolReply{Outside: outside.Path})
	}
	if err != nil {
		return err
	}
	return stream.Reply(link.ToolReply{Result: result})
}

type toolFunc func(ctx context.Context, args []byte) ([]byte, error)

func inJSON[Args, Result any](run func(context.Context, Args) (Result, error)) toolFunc {
	return func(ctx context.Context, encoded []byte) ([]byte, error) {
		var args Args
		if err := json.Unmarshal(encoded, &args); err != nil {
			return nil, err
		}
		result, err := run(ctx, args)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
}
