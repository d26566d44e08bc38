package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/sandbox/agents"
)

func (s *Server) routeAgents() {
	s.routePrompts()
	type catalogQuery struct {
		Endpoint string `query:"endpoint"`
	}
	handle(s, "listAgents", "GET "+local+"/agents", func(ctx context.Context, in *catalogQuery) (api.AgentCatalog, error) {
		return s.Images.Catalog(ctx, in.Endpoint), nil
	})
	handle(s, "installAgent", "POST "+local+"/agents/{id}/install",
		func(ctx context.Context, in *byIDWith[api.InstallAgent]) (api.InstalledAgent, error) {
			return agents.Install(ctx, s.Sandboxes, s.Images, in.ID, in.Body)
		})
}
