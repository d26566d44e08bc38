package client

import (
	"context"
	"net/http"

	"paddock/backend/api"
)

// Task measures a task against its base as both are now.
func (c *Client) Task(ctx context.Context, name string) (api.Task, error) {
	return call[api.Task](ctx, c, http.MethodGet, sandboxPath(name)+"/task", nil)
}

// ReviewTask lists a whole task's files and commits.
func (c *Client) ReviewTask(ctx context.Context, name string) (api.Review, error) {
	return call[api.Review](ctx, c, http.MethodGet, sandboxPath(name)+"/review", nil)
}

// Turns lists a sandbox's turns, oldest first.
func (c *Client) Turns(ctx context.Context, name string) ([]api.Turn, error) {
	return call[[]api.Turn](ctx, c, http.MethodGet, sandboxPath(name)+"/review/turns", nil)
}

// Land commits a task's work, and merges or pushes it.
func (c *Client) Land(ctx context.Context, name string, request api.Land) (api.Landed, error) {
	return call[api.Landed](ctx, c, http.MethodPost, sandboxPath(name)+"/task/land", request)
}

// UndoLanding takes a task's last landing back, and returns it.
func (c *Client) UndoLanding(ctx context.Context, name string) (api.Landing, error) {
	return call[api.Landing](ctx, c, http.MethodPost, sandboxPath(name)+"/task/land/undo", nil)
}

// UpdateTask merges a task's base into it, inside the sandbox.
func (c *Client) UpdateTask(ctx context.Context, name string, request api.UpdateTask) (api.Updated, error) {
	return call[api.Updated](ctx, c, http.MethodPost, sandboxPath(name)+"/task/update", request)
}

// ResolveTask asks a task's agent to resolve the conflicts that an update has left.
func (c *Client) ResolveTask(ctx context.Context, name string) (api.Sandbox, error) {
	return call[api.Sandbox](ctx, c, http.MethodPost, sandboxPath(name)+"/task/resolve", nil)
}
