package client

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"paddock/backend/api"
)

// aim sends a client's calls to one location.
type aim struct {
	location string
	http.RoundTripper
}

func (a aim) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	address := request.URL
	rest, oneMachine := strings.CutPrefix(address.EscapedPath(), local+"/")
	if address.Path == "/v1/settings" {
		rest, oneMachine = "settings", true
	}
	switch {
	case address.Path == "/v1/state" || address.Path == "/v1/events":
		address.RawQuery = strings.TrimPrefix(address.RawQuery+"&location="+url.QueryEscape(a.location), "&")
	case oneMachine && a.location != api.Local:
		address.RawPath = "/v1/" + segment(a.location) + "/" + rest
		address.Path, _ = url.PathUnescape(address.RawPath) // an escaped path unescapes
	}
	return a.RoundTripper.RoundTrip(request)
}

// At returns a client for one location: api.Local or a remote's name. Its state is that machine's alone.
// Any other client calls this computer, and sees the sandboxes of all locations in its state.
func (c *Client) At(location string) *Client {
	aimed, transport := *c, c.http.Transport
	if before, found := transport.(aim); found {
		transport = before.RoundTripper
	}
	aimed.http = &http.Client{Transport: aim{cmp.Or(location, api.Local), transport}}
	return &aimed
}

// Location is where the client's calls go.
func (c *Client) Location() string {
	aimed, _ := c.http.Transport.(aim)
	return cmp.Or(aimed.location, api.Local)
}

// aimLike gives a new client the location of another.
func (c *Client) aimLike(other *Client) *Client {
	if _, aimed := other.http.Transport.(aim); aimed {
		return c.At(other.Location())
	}
	return c
}

// NameAt tells a remote's sandbox from a namesake on this computer.
func NameAt(name, location string) string {
	if location == "" || location == api.Local {
		return name
	}
	return name + " on " + location
}

func remotePath(name string) string { return "/v1/remotes/" + segment(name) }

// Remotes lists the servers that this computer has added.
func (c *Client) Remotes(ctx context.Context) ([]api.Remote, error) {
	return call[[]api.Remote](ctx, c, http.MethodGet, "/v1/remotes", nil)
}

// AddRemote connects to a server, and stores it.
func (c *Client) AddRemote(ctx context.Context, request api.AddRemote) (api.Remote, error) {
	return call[api.Remote](ctx, c, http.MethodPost, "/v1/remotes", request)
}

// PlanCluster tells what AddRemote would do in a cluster, and what is missing for that.
func (c *Client) PlanCluster(ctx context.Context, request api.AddRemote) (api.ClusterPlan, error) {
	return call[api.ClusterPlan](ctx, c, http.MethodPost, "/v1/remotes/plan", request)
}

// RemoveRemote forgets a server. Its sandboxes stay there, unless it is a cluster that is cleaned.
func (c *Client) RemoveRemote(ctx context.Context, name string, how api.RemoveRemote) error {
	return c.do(ctx, http.MethodDelete, remotePath(name)+fmt.Sprintf("?clean=%t&force=%t", how.Clean, how.Force), nil, nil)
}

// ReconnectRemote tries a server now.
func (c *Client) ReconnectRemote(ctx context.Context, name string, request api.Reconnect) (api.Remote, error) {
	return call[api.Remote](ctx, c, http.MethodPost, remotePath(name)+"/reconnect", request)
}

// GiveSecret copies a key that is stored on this computer to a remote.
func (c *Client) GiveSecret(ctx context.Context, remote, id string, request api.GiveSecret) error {
	return c.do(ctx, http.MethodPut, remotePath(remote)+"/secrets/"+segment(id), request, nil)
}

// Invite makes a pairing URL for one device.
func (c *Client) Invite(ctx context.Context, request api.Invite) (api.Invitation, error) {
	return call[api.Invitation](ctx, c, http.MethodPost, "/v1/devices/links", request)
}

// Devices lists the devices that are paired with this computer.
func (c *Client) Devices(ctx context.Context) ([]api.Device, error) {
	return call[[]api.Device](ctx, c, http.MethodGet, "/v1/devices", nil)
}

// RevokeDevice shuts a device out.
func (c *Client) RevokeDevice(ctx context.Context, id string) error {
	return c.do(ctx, http.MethodDelete, "/v1/devices/"+segment(id), nil, nil)
}
