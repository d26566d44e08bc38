package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"paddock/backend/api"
)

// SuggestSetup says which set-up command and image a folder's files hint at.
func (c *Client) SuggestSetup(ctx context.Context, folder string) (api.SetupSuggestions, error) {
	return call[api.SetupSuggestions](ctx, c, http.MethodGet, local+"/folders/setup?path="+url.QueryEscape(folder), nil)
}

// SteerSetup retries, cancels or skips a sandbox's set-up.
func (c *Client) SteerSetup(ctx context.Context, name string, action api.SetupAction) (api.Sandbox, error) {
	return call[api.Sandbox](ctx, c, http.MethodPost, sandboxPath(name)+"/setup", api.SteerSetup{Action: action})
}

// SetupLog returns the output of a sandbox's set-up after a position.
func (c *Client) SetupLog(ctx context.Context, name string, from int64) (api.SetupLog, error) {
	return call[api.SetupLog](ctx, c, http.MethodGet, sandboxPath(name)+"/setup/log?from="+strconv.FormatInt(from, 10), nil)
}

// ProjectOffer says what a folder asks of its sandboxes, and how that has been answered.
func (c *Client) ProjectOffer(ctx context.Context, folder string) (api.ProjectOffer, error) {
	return call[api.ProjectOffer](ctx, c, http.MethodGet, local+"/folders/project?path="+url.QueryEscape(folder), nil)
}

// AnswerProject remembers answers to a folder's offer.
func (c *Client) AnswerProject(ctx context.Context, answers api.AnswerProject) (api.ProjectOffer, error) {
	return call[api.ProjectOffer](ctx, c, http.MethodPost, local+"/folders/project/answers", answers)
}

// InitProject writes a folder's paddock.toml.
func (c *Client) InitProject(ctx context.Context, request api.InitProject) (api.ProjectFile, error) {
	return call[api.ProjectFile](ctx, c, http.MethodPost, local+"/folders/project/file", request)
}

// ProjectSettings returns those of a sandbox's settings that a paddock.toml can hold.
func (c *Client) ProjectSettings(ctx context.Context, name string) (api.ProjectSettings, error) {
	return call[api.ProjectSettings](ctx, c, http.MethodGet, sandboxPath(name)+"/project-settings", nil)
}
