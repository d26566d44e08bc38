package client

import (
	"context"
	"net/http"

	"paddock/backend/api"
)

// Tell gives a sandbox's agent its next prompt. It returns once that is stored; the agent gets it when it can take one.
func (c *Client) Tell(ctx context.Context, name, text string) (api.Sandbox, error) {
	return call[api.Sandbox](ctx, c, http.MethodPost, sandboxPath(name)+"/agent/prompts", api.Tell{Text: text})
}
