package session

import (
	"context"

	"paddock/backend/api"
)

// WholeState has the sandboxes of all locations, wherever the command is aimed.
func (c *Session) WholeState(ctx context.Context) (api.State, error) { return c.everywhere.State(ctx) }
