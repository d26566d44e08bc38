package server

import (
	"context"

	"paddock/backend/api"
)

func (s *Server) routeNetwork() {
	type scope struct {
		Sandbox string `query:"sandbox" doc:"Empty for the global rules alone."`
	}
	type scopedHost struct {
		Sandbox string `query:"sandbox" doc:"Empty for a global rule."`
		Host    string `query:"host" required:"true"`
	}
	type changePort struct {
		Name string `path:"name"`
		Port int    `path:"port" minimum:"1" maximum:"65535"`
		Body api.ChangePort
	}
	const rules = local + "/host-rules"
	handle(s, "listHostRules", "GET "+rules, func(_ context.Context, in *scope) ([]api.HostRule, error) { return s.Sandboxes.HostRules(in.Sandbox) })
	handle(s, "putHostRule", "PUT "+rules, func(_ context.Context, in *body[api.HostRule]) (api.HostRule, error) {
		return s.Sandboxes.PutHostRule(in.Body)
	})
	perform(s, "deleteHostRule", "DELETE "+rules, func(_ context.Context, in *scopedHost) error { return s.Sandboxes.DeleteHostRule(in.Sandbox, in.Host) })
	handle(s, "listTraffic", "GET "+sandboxes+"/{name}/traffic", func(_ context.Context, in *named) ([]api.Traffic, error) {
		return s.Sandboxes.Traffic(in.Name)
	})
	handle(s, "changePort", "PATCH "+sandboxes+"/{name}/ports/{port}", func(ctx context.Context, in *changePort) (api.Port, error) {
		return s.Sandboxes.ChangePort(ctx, in.Name, in.Port, in.Body)
	})
}
