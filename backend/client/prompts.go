package client

import (
	"context"
	"net/http"
	"strconv"

	"paddock/backend/api"
)

// Tell gives a sandbox's agent its next prompt. It returns once that is stored; the agent gets it when it can take one.
func (c *Client) Tell(ctx context.Context, name, text string) (api.Sandbox, error) {
	return call[api.Sandbox](ctx, c, http.MethodPost, sandboxPath(name)+"/agent/prompts", api.Tell{Text: text})
}

// ClearPrompts drops the prompts that wait for a sandbox's agent.
func (c *Client) ClearPrompts(ctx context.Context, name string) (api.Sandbox, error) {
	return call[api.Sandbox](ctx, c, http.MethodDelete, sandboxPath(name)+"/agent/prompts", nil)
}

// RetryAgent has a sandbox's agent try again what has failed.
func (c *Client) RetryAgent(ctx context.Context, name string) (api.Sandbox, error) {
	return call[api.Sandbox](ctx, c, http.MethodPost, sandboxPath(name)+"/agent/retry", nil)
}

// StartAgent has a sandbox's terminal agent started, with nobody attached.
func (c *Client) StartAgent(ctx context.Context, name string, args []string) (api.Sandbox, error) {
	return call[api.Sandbox](ctx, c, http.MethodPost, sandboxPath(name)+"/agent/start", api.StartAgent{Args: args})
}

// AgentLog returns a page of what a sandbox's agents were told, said and did, after the entry with that seq.
func (c *Client) AgentLog(ctx context.Context, name string, after int64) ([]api.AgentLogEntry, error) {
	return call[[]api.AgentLogEntry](ctx, c, http.MethodGet, sandboxPath(name)+"/agent/log?after="+strconv.FormatInt(after, 10), nil)
}

// Terminals lists those of a sandbox that have been started and not closed.
func (c *Client) Terminals(ctx context.Context, name string) ([]api.Terminal, error) {
	return call[[]api.Terminal](ctx, c, http.MethodGet, sandboxPath(name)+"/terminals", nil)
}
