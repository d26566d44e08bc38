package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/sandbox/history"
)

const moveRoute = "POST " + sandboxes + "/{name}/move"

func (s *Server) routeMove() {
	handle(s, "moveFolder", moveRoute,
		on(s, func(ctx context.Context, f *history.Places, in *namedWith[api.MoveFolder]) (api.Sandbox, error) {
			return f.Move(ctx, in.Body)
		}))
	handle(s.aimed, "moveFolder", moveRoute, func(ctx context.Context, in *namedWith[api.MoveFolder]) (api.Sandbox, error) {
		return s.onRemote(ctx, in.Name).MoveFolder(ctx, in.Body)
	})
}
