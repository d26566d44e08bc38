package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/sandbox/diskcap"
)

func (s *Server) routeDisk() {
	handle(s, "getDisk", "GET "+sandboxes+"/{name}/disk",
		on(s, func(ctx context.Context, f *diskcap.Feature, _ *named) (api.DiskReport, error) {
			return f.Report(ctx, nil)
		}))
	handle(s, "freeDisk", "POST "+sandboxes+"/{name}/disk/free",
		on(s, func(ctx context.Context, f *diskcap.Feature, in *namedWith[api.FreeDisk]) (api.DiskReport, error) {
			return f.Report(ctx, in.Body.Paths)
		}))
}
