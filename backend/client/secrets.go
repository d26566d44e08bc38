package client

import (
	"context"
	"net/http"

	"paddock/backend/api"
)

// GrantSecret changes which sandboxes get a key.
func (c *Client) GrantSecret(ctx context.Context, id string, grant api.GrantSecret) error {
	return c.do(ctx, http.MethodPatch, local+"/secrets/"+segment(id), grant, nil)
}

// ImportSecrets stores the keys of a .env file, and reports on each variable.
func (c *Client) ImportSecrets(ctx context.Context, request api.ImportSecrets) ([]api.ImportedSecret, error) {
	return call[[]api.ImportedSecret](ctx, c, http.MethodPost, local+"/secrets", request)
}

// UnlockKeyring has the system's keyring ask for its password, and waits a moment for the answer.
func (c *Client) UnlockKeyring(ctx context.Context) (api.Keys, error) {
	return call[api.Keys](ctx, c, http.MethodPost, local+"/keyring/unlock", nil)
}
