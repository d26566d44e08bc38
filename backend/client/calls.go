package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"paddock/backend/api"
)

// segment keeps a name one step of a path, even "", "." and "..".
func segment(name string) string {
	if name == "" {
		name = " "
	}
	return strings.ReplaceAll(url.PathEscape(name), ".", "%2E")
}

func sandboxPath(name string) string { return local + "/sandboxes/" + segment(name) }

// State returns all that the event stream would tell first.
func (c *Client) State(ctx context.Context) (api.State, error) {
	return call[api.State](ctx, c, http.MethodGet, "/v1/state", nil)
}

// WebAccess returns the address and token for a web page.
func (c *Client) WebAccess(ctx context.Context) (api.WebDoor, error) {
	return call[api.WebDoor](ctx, c, http.MethodGet, "/v1/web", nil)
}

// Ticket returns a stand-in for the token that works once.
func (c *Client) Ticket(ctx context.Context) (api.Ticket, error) {
	return call[api.Ticket](ctx, c, http.MethodPost, "/v1/tickets", nil)
}

// ChangeSettings alters the app's settings.
func (c *Client) ChangeSettings(ctx context.Context, change api.ChangeSettings) error {
	return c.do(ctx, http.MethodPatch, "/v1/settings", change, nil)
}

// Quit stops the sandboxes and ends the service.
func (c *Client) Quit(ctx context.Context) error {
	return c.do(ctx, http.MethodPost, "/v1/quit", nil, nil)
}

// Checks runs the set-up checks against an engine; "" is the service's own.
func (c *Client) Checks(ctx context.Context, endpoint string) ([]api.Check, error) {
	return call[[]api.Check](ctx, c, http.MethodGet, local+"/checks?endpoint="+url.QueryEscape(endpoint), nil)
}

// SetUpImage starts to fetch and prepare an image. Follow the job with Watch.
func (c *Client) SetUpImage(ctx context.Context, request api.SetUpImage) (api.Job, error) {
	return call[api.Job](ctx, c, http.MethodPost, local+"/jobs", request)
}

// CancelJob stops a download or a preparation.
func (c *Client) CancelJob(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodPost, local+"/jobs/"+segment(id)+"/cancel", nil, nil)
}

// SetAgentKey stores an agent's key and base URL.
func (c *Client) SetAgentKey(ctx context.Context, agent string, key api.AgentKey) error {
	return c.do(ctx, http.MethodPut, local+"/agents/"+segment(agent)+"/key", key, nil)
}

// Secrets lists the stored keys, without their values.
func (c *Client) Secrets(ctx context.Context) ([]api.Secret, error) {
	return call[[]api.Secret](ctx, c, http.MethodGet, local+"/secrets", nil)
}

// SetSecret stores a key.
func (c *Client) SetSecret(ctx context.Context, id string, secret api.SetSecret) error {
	return c.do(ctx, http.MethodPut, local+"/secrets/"+segment(id), secret, nil)
}

// DeleteSecret removes a key.
func (c *Client) DeleteSecret(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, local+"/secrets/"+segment(id), nil, nil)
}

// Sandboxes lists the sandboxes.
func (c *Client) Sandboxes(ctx context.Context) ([]api.Sandbox, error) {
	return call[[]api.Sandbox](ctx, c, http.MethodGet, local+"/sandboxes", nil)
}

// Sandbox describes one sandbox.
func (c *Client) Sandbox(ctx context.Context, name string) (api.Sandbox, error) {
	return call[api.Sandbox](ctx, c, http.MethodGet, sandboxPath(name), nil)
}

// Create makes a sandbox, and returns when it takes commands.
func (c *Client) Create(ctx context.Context, request api.CreateSandbox) (api.Sandbox, error) {
	return call[api.Sandbox](ctx, c, http.MethodPost, local+"/sandboxes", request)
}

// Change alters a sandbox in place.
func (c *Client) Change(ctx context.Context, name string, change api.ChangeSandbox) (api.Sandbox, error) {
	return call[api.Sandbox](ctx, c, http.MethodPatch, sandboxPath(name), change)
}

// Start starts a sandbox.
func (c *Client) Start(ctx context.Context, name string) (api.Sandbox, error) {
	return call[api.Sandbox](ctx, c, http.MethodPost, sandboxPath(name)+"/start", nil)
}

// Stop stops a sandbox.
func (c *Client) Stop(ctx context.Context, name string) (api.Sandbox, error) {
	return call[api.Sandbox](ctx, c, http.MethodPost, sandboxPath(name)+"/stop", nil)
}

// Remove deletes a sandbox, and never a shared folder. Unless forced, it refuses while work is not applied.
func (c *Client) Remove(ctx context.Context, name string, force bool) error {
	return c.do(ctx, http.MethodDelete, sandboxPath(name)+"?force="+strconv.FormatBool(force), nil, nil)
}

// Tool calls one of the six tools as an agent would, approval included, and decodes its result.
func (c *Client) Tool(ctx context.Context, name, tool string, args, result any) error {
	return c.do(ctx, http.MethodPost, sandboxPath(name)+"/tools/"+segment(tool), args, result)
}

// Approvals lists the requests that wait for an answer.
func (c *Client) Approvals(ctx context.Context) ([]api.Approval, error) {
	return call[[]api.Approval](ctx, c, http.MethodGet, local+"/approvals", nil)
}

// Answer allows or denies a request.
func (c *Client) Answer(ctx context.Context, id string, answer api.Answer) (api.Answered, error) {
	return call[api.Answered](ctx, c, http.MethodPost, local+"/approvals/"+segment(id)+"/answer", answer)
}

// Rules lists all rules.
func (c *Client) Rules(ctx context.Context) ([]api.Rule, error) {
	return call[[]api.Rule](ctx, c, http.MethodGet, local+"/rules", nil)
}

// AddRule stores a rule.
func (c *Client) AddRule(ctx context.Context, rule api.Rule) (api.Rule, error) {
	return call[api.Rule](ctx, c, http.MethodPost, local+"/rules", rule)
}

// DeleteRule removes a rule.
func (c *Client) DeleteRule(ctx context.Context, id int64) error {
	return c.do(ctx, http.MethodDelete, local+"/rules/"+strconv.FormatInt(id, 10), nil, nil)
}

// Activity lists the latest entries of the log, newest first. An empty sandbox or search selects all.
func (c *Client) Activity(ctx context.Context, sandbox, search string, limit int) ([]api.Activity, error) {
	query := url.Values{"sandbox": {sandbox}, "search": {search}, "limit": {strconv.Itoa(limit)}}
	return call[[]api.Activity](ctx, c, http.MethodGet, local+"/activity?"+query.Encode(), nil)
}
