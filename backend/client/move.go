package client

import (
	"context"
	"net/http"

	"paddock/backend/api"
)

// MoveFolder gives a shared folder that was moved its new path.
func (c *Client) MoveFolder(ctx context.Context, name string, move api.MoveFolder) (api.Sandbox, error) {
	return call[api.Sandbox](ctx, c, http.MethodPost, sandboxPath(name)+"/move", move)
}
