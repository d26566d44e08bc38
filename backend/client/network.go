package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"paddock/backend/api"
)

const hostRules = local + "/host-rules"

// HostRules lists the rules that hold for a sandbox, or the global ones for the empty name.
func (c *Client) HostRules(ctx context.Context, sandbox string) ([]api.HostRule, error) {
	return call[[]api.HostRule](ctx, c, http.MethodGet, hostRules+"?sandbox="+url.QueryEscape(sandbox), nil)
}

// PutHostRule stores a rule, in place of one for the same sandbox and host.
func (c *Client) PutHostRule(ctx context.Context, rule api.HostRule) (api.HostRule, error) {
	return call[api.HostRule](ctx, c, http.MethodPut, hostRules, rule)
}

// DeleteHostRule takes a host off a sandbox's list, or off the global one.
func (c *Client) DeleteHostRule(ctx context.Context, sandbox, host string) error {
	return c.do(ctx, http.MethodDelete, hostRules+"?"+url.Values{"sandbox": {sandbox}, "host": {host}}.Encode(), nil, nil)
}

// Traffic lists the hosts that a sandbox has wanted, the latest first.
func (c *Client) Traffic(ctx context.Context, name string) ([]api.Traffic, error) {
	return call[[]api.Traffic](ctx, c, http.MethodGet, sandboxPath(name)+"/traffic", nil)
}

// ChangePort starts or stops the forwarding of a server's port.
func (c *Client) ChangePort(ctx context.Context, name string, port int, forward bool) (api.Port, error) {
	return call[api.Port](ctx, c, http.MethodPatch, sandboxPath(name)+"/ports/"+strconv.Itoa(port), api.ChangePort{Forward: forward})
}
