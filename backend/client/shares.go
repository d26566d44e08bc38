package client

import (
	"context"
	"net/http"

	"paddock/backend/api"
)

// ChangeShares alters what a sandbox sees of the computer.
func (c *Client) ChangeShares(ctx context.Context, name string, change api.ChangeShares) (api.Sandbox, error) {
	return call[api.Sandbox](ctx, c, http.MethodPatch, sandboxPath(name)+"/shares", change)
}
