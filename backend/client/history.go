package client

import (
	"context"
	"net/http"
	"net/url"

	"paddock/backend/api"
)

// Checkpoints lists those of a sandbox's folders, newest first.
func (c *Client) Checkpoints(ctx context.Context, name string) ([]api.Checkpoint, error) {
	return call[[]api.Checkpoint](ctx, c, http.MethodGet, sandboxPath(name)+"/checkpoints", nil)
}

// Versions lists those of one file that checkpoints hold, newest first.
func (c *Client) Versions(ctx context.Context, name string, file api.FileRef) ([]api.FileVersion, error) {
	query := url.Values{"folder": {file.Folder}, "path": {file.Path}}
	return call[[]api.FileVersion](ctx, c, http.MethodGet, sandboxPath(name)+"/versions?"+query.Encode(), nil)
}

// TakeCheckpoint takes one now.
func (c *Client) TakeCheckpoint(ctx context.Context, name, label string) (api.Checkpoint, error) {
	return call[api.Checkpoint](ctx, c, http.MethodPost, sandboxPath(name)+"/checkpoints", api.TakeCheckpoint{Label: label})
}

// DeleteCheckpoint forgets one, pinned or not.
func (c *Client) DeleteCheckpoint(ctx context.Context, name, id string) error {
	return c.do(ctx, http.MethodDelete, sandboxPath(name)+"/checkpoints/"+segment(id), nil, nil)
}

// Changes lists what differs between two checkpoints. Left empty, they are the start of the last turn and now.
func (c *Client) Changes(ctx context.Context, name, since, until string) (api.Changes, error) {
	query := url.Values{"since": {since}, "until": {until}}
	return call[api.Changes](ctx, c, http.MethodGet, sandboxPath(name)+"/changes?"+query.Encode(), nil)
}

// Diffs shows changes line by line.
func (c *Client) Diffs(ctx context.Context, name string, scope api.DiffScope) (api.Diffs, error) {
	return call[api.Diffs](ctx, c, http.MethodPost, sandboxPath(name)+"/diffs", scope)
}

// Protection says, for each folder, what its checkpoints take and what they leave out.
func (c *Client) Protection(ctx context.Context, name string) ([]api.Protection, error) {
	return call[[]api.Protection](ctx, c, http.MethodGet, sandboxPath(name)+"/protection", nil)
}

// SetBudget changes the space that checkpoints may take.
func (c *Client) SetBudget(ctx context.Context, name string, change api.SetBudget) error {
	return c.do(ctx, http.MethodPut, sandboxPath(name)+"/protection/budget", change, nil)
}

// PlanUndo lists what an undo would touch.
func (c *Client) PlanUndo(ctx context.Context, name string, scope api.UndoScope) (api.UndoPlan, error) {
	return call[api.UndoPlan](ctx, c, http.MethodPost, sandboxPath(name)+"/undo/plan", scope)
}

// Undo carries out a plan.
func (c *Client) Undo(ctx context.Context, name string, request api.Undo) (api.Undone, error) {
	return call[api.Undone](ctx, c, http.MethodPost, sandboxPath(name)+"/undo", request)
}
