// Package mcp serves a sandbox's six tools to outside agents, over the Model Context Protocol.
package mcp

import (
	"context"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"paddock/backend/agent/toolspec"
	"paddock/backend/api"
	"paddock/backend/client"
)

// Serve speaks MCP on standard input and output until the client leaves.
func Serve(ctx context.Context, c *client.Client, name, version string) error {
	sandbox, err := c.Sandbox(ctx, name)
	if err != nil {
		return err
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "paddock", Title: "Paddock: " + sandbox.Name, Version: version},
		&sdk.ServerOptions{Instructions: toolspec.Briefing(sandbox)})
	t := tools{server, c, sandbox.Name}
	add[api.ExecArgs, api.ExecResult](t, "exec")
	add[api.ReadArgs, api.ReadResult](t, "read")
	add[api.WriteArgs, api.WriteResult](t, "write")
	add[api.EditArgs, api.WriteResult](t, "edit")
	add[api.GlobArgs, api.GlobResult](t, "glob")
	add[api.GrepArgs, api.GrepResult](t, "grep")
	return server.Run(ctx, &sdk.StdioTransport{})
}

type tools struct {
	server  *sdk.Server
	client  *client.Client
	sandbox string
}

func add[Args, Result any](t tools, name string) {
	spec, _ := toolspec.Find(name)
	tool := &sdk.Tool{
		Name: name, Description: spec.Description, InputSchema: spec.Arguments, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: spec.ReadOnly},
	}
	sdk.AddTool(t.server, tool, func(
		ctx context.Context, request *sdk.CallToolRequest, args Args,
	) (_ *sdk.CallToolResult, result Result, err error) {
		defer keepAlive(ctx, request)()
		err = t.client.Tool(ctx, t.sandbox, name, args, &result)
		return nil, result, err
	})
}

// keepAlive reports progress, so that a client does not give up on a call that waits for an approval.
func keepAlive(ctx context.Context, request *sdk.CallToolRequest) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	token := request.Params.GetProgressToken()
	go func() {
		for beat := 1.0; token != nil; beat++ {
			select {
			case <-ctx.Done():
				return
			case <-time.After(10 * time.Second):
				_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
					ProgressToken: token, Progress: beat, Message: "Running, or waiting for approval",
				})
			}
		}
	}()
	return stop
}
