package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/sandbox"
)

const mcpServers = local + "/mcp-servers"

func (s *Server) routeMCPServers() {
	type scope struct {
		Sandbox string `query:"sandbox" doc:"Empty for the servers of every container alone."`
	}
	type scopedServer struct {
		Sandbox string `query:"sandbox" doc:"Empty for a server of every container."`
		Server  string `query:"server" required:"true"`
	}
	handle(s, "listMCPServers", "GET "+mcpServers, func(_ context.Context, in *scope) ([]api.MCPServer, error) {
		return s.Features.MCPServers.List(in.Sandbox)
	})
	perform(s, "putMCPServer", "PUT "+mcpServers, func(ctx context.Context, in *body[api.MCPServer]) error {
		affected, err := s.Features.MCPServers.Put(in.Body)
		sandbox.Refresh(ctx, affected...)
		return err
	})
	perform(s, "deleteMCPServer", "DELETE "+mcpServers, func(ctx context.Context, in *scopedServer) error {
		affected, err := s.Features.MCPServers.Delete(in.Sandbox, in.Server)
		sandbox.Refresh(ctx, affected...)
		return err
	})
}
