package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/sandbox/network"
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
	handle(s, "listHostRules", "GET "+rules, func(_ context.Context, in *scope) ([]api.HostRule, error) {
		return s.Features.HostRules.List(in.Sandbox)
	})
	handle(s, "putHostRule", "PUT "+rules, func(ctx context.Context, in *body[api.HostRule]) (api.HostRule, error) {
		return s.Features.HostRules.Put(ctx, in.Body)
	})
	perform(s, "deleteHostRule", "DELETE "+rules, func(ctx context.Context, in *scopedHost) error {
		return s.Features.HostRules.Delete(ctx, in.Sandbox, in.Host)
	})
	handle(s, "listTraffic", "GET "+sandboxes+"/{name}/traffic",
		on(s, func(_ context.Context, f *network.Feature, _ *named) ([]api.Traffic, error) {
			return f.Traffic()
		}))
	handle(s, "changePort", "PATCH "+sandboxes+"/{name}/ports/{port}",
		on(s, func(ctx context.Context, f *network.Feature, in *changePort) (api.Port, error) {
			return f.ChangePort(ctx, in.Port, in.Body)
		}))
}
