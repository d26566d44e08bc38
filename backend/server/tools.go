package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/sandbox/commands"
)

func (s *Server) routeTools() {
	handle(s, "execTool", "POST "+sandboxes+"/{name}/tools/exec",
		on(s, func(ctx context.Context, f *commands.Feature, in *namedWith[api.ExecArgs]) (api.ExecResult, error) {
			return f.ExecTool(ctx, in.requester(), in.Body, func(string) {})
		}))
	fileTool[api.ReadArgs, api.ReadResult](s, "read")
	fileTool[api.WriteArgs, api.WriteResult](s, "write")
	fileTool[api.EditArgs, api.WriteResult](s, "edit")
	fileTool[api.GlobArgs, api.GlobResult](s, "glob")
	fileTool[api.GrepArgs, api.GrepResult](s, "grep")
}

func fileTool[Args, Result any](s *Server, tool string) {
	route := operation(tool+"Tool", "POST "+sandboxes+"/{name}/tools/"+tool, link.MaxToolFrame/2)
	register(s, route, on(s, func(ctx context.Context, f *commands.Feature, in *namedWith[Args]) (result Result, err error) {
		err = f.FileTool(ctx, in.requester(), tool, in.Body, &result)
		return result, err
	}))
}
