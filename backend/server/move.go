package server

import (
	"context"

	"paddock/backend/api"
)

const moveRoute = "POST " + sandboxes + "/{name}/move"

func (s *Server) routeMove() {
	handle(s, "moveFolder", moveRoute, func(ctx context.Context, in *namedWith[api.MoveFolder]) (api.Sandbox, error) {
		return s.Sandboxes.MoveFolder(ctx, in.Name, in.Body)
	})
	handle(s.aimed, "moveFolder", moveRoute, func(ctx context.Context, in *namedWith[api.MoveFolder]) (api.Sandbox, error) {
		return s.onRemote(ctx, in.Name).MoveFolder(ctx, in.Body)
	})
}

func (v *visit) moveFolder(move api.MoveFolder) error {
	if move.Sent {
		return nil
	}
	return needsFolders(v)
}
