// Package mcp serves a sandbox's six tools to outside agents, over the Model Context Protocol.
package mcp

import (
	"context"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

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
		&sdk.ServerOptions{Instructions: instructions(sandbox)})
	t := tools{server, c, sandbox.Name}
	add[api.ExecArgs, api.ExecResult](t, "exec", false,
		"Run a shell command. It may wait for the user's approval; a refused command has exitCode -1 and the reason in stderr.")
	add[api.ReadArgs, api.ReadResult](t, "read", true, "Read a text file, or some of its lines.")
	add[api.WriteArgs, api.WriteResult](t, "write", false, "Create or replace a file.")
	add[api.EditArgs, api.WriteResult](t, "edit", false, "Replace text in a file, keeping its encoding and line ends.")
	add[api.GlobArgs, api.GlobResult](t, "glob", true, "List the files whose paths match a glob.")
	add[api.GrepArgs, api.GrepResult](t, "grep", true, "Search files for a regular expression, skipping binary and git-ignored ones.")
	return server.Run(ctx, &sdk.StdioTransport{})
}

func instructions(sandbox api.Sandbox) string {
	var text strings.Builder
	fmt.Fprintf(&text, "These tools work in the Paddock sandbox %s. The working directory is %s.", sandbox.Name, sandbox.Workdir)
	if sandbox.Isolation == api.Host {
		text.WriteString(" It is not isolated: commands run on the user's own computer.")
	}
	for _, folder := range sandbox.Folders {
		fmt.Fprintf(&text, "\nShared folder: %s (%s)", folder.Path, folder.Mode)
	}
	if sandbox.Covers.Notice != "" {
		text.WriteString("\n\n" + sandbox.Covers.Notice)
	}
	return text.String()
}

type tools struct {
	server  *sdk.Server
	client  *client.Client
	sandbox string
}

func add[Args, Result any](t tools, name string, readOnly bool, description string) {
	tool := &sdk.Tool{Name: name, Description: description, InputSchema: schema[Args](), Annotations: &sdk.ToolAnnotations{ReadOnlyHint: readOnly}}
	sdk.AddTool(t.server, tool, func(ctx context.Context, request *sdk.CallToolRequest, args Args) (_ *sdk.CallToolResult, result Result, err error) {
		defer keepAlive(ctx, request)()
		err = t.client.Tool(ctx, t.sandbox, name, args, &result)
		return nil, result, err
	})
}

// schema describes a tool's arguments in the words of the API's own documentation.
func schema[Args any]() *jsonschema.Schema {
	described, err := jsonschema.For[Args](nil)
	if err != nil {
		panic(err) // the types are fixed
	}
	for field := range reflect.TypeFor[Args]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		described.Properties[name].Description = field.Tag.Get("doc")
	}
	return described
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
				_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: beat, Message: "Running, or waiting for approval"})
			}
		}
	}()
	return stop
}
