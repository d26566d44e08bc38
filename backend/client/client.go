// Package client is the typed client of the service's API. It reaches the
// service through the user's own socket, and starts it when there is none.
package client

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"

	"paddock/backend/api"
	"paddock/backend/home"
)

const (
	base  = "http://paddock"
	local = "/v1/" + api.Local
)

var errLost = api.Errorf(api.CodeLost, "The connection to Paddock's service was lost.").Then("Try again: it starts by itself.")

// Client calls one installation's service.
type Client struct {
	home home.Home
	kind string
	http *http.Client
	// Program is the paddock that serves. Empty looks beside this program and on the PATH.
	Program string
	// Release is Program's. Without it the program is asked.
	Release home.Release
	// Calling, if set, is told of each call but the streams, and done of its end.
	Calling func(method, path string) (done func())

	passive  *atomic.Bool // the person has quit; shared with the clients made by As
	upgraded *sync.Once   // shared too
}

// New returns a client of that kind, such as "cli". It connects on first use.
func New(h home.Home, kind string) *Client {
	c := &Client{home: h, kind: kind, passive: new(atomic.Bool), upgraded: new(sync.Once)}
	c.http = &http.Client{Transport: &http.Transport{
		DialContext:        func(ctx context.Context, _, _ string) (net.Conn, error) { return c.dial(ctx) },
		DisableCompression: true, MaxIdleConnsPerHost: 8,
	}}
	return c
}

// Home is the installation whose service this client calls.
func (c *Client) Home() home.Home { return c.home }

// do makes one call. Every failure but a cancellation is an *api.Error.
func (c *Client) do(ctx context.Context, method, path string, body, result any) error {
	defer c.tell(method, path)()
	var content io.Reader
	if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return err
		}
		content = bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(ctx, method, base+path, content)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(api.ClientHeader, c.kind)
	response, err := c.http.Do(request)
	// A service that is dying still takes connections for a moment. A question can safely go to the next.
	if err != nil && method == http.MethodGet && api.HasCode(transportError(ctx, err), api.CodeLost) {
		response, err = c.http.Do(request)
	}
	if err != nil {
		return transportError(ctx, err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return transportError(ctx, err)
	case response.StatusCode == http.StatusRequestHeaderFieldsTooLarge:
		return api.Errorf(api.CodeTooLarge, "A name, path or search is too long: together they can hold 64 KB.").Then("Shorten it.")
	case response.StatusCode >= http.StatusBadRequest:
		failure := api.Errorf(api.CodeInternal, "The service answered %s.", response.Status)
		_ = json.Unmarshal(answer, failure) // the status stands if there are no better words
		return failure
	case result == nil:
		return nil
	}
	return json.Unmarshal(answer, result)
}

func (c *Client) tell(method, path string) (done func()) {
	if c.Calling == nil {
		return func() {}
	}
	return c.Calling(method, path)
}

func transportError(ctx context.Context, err error) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case api.HasCode(err, api.CodeUnavailable):
		return api.AsError(err)
	}
	return errLost
}

func call[Result any](ctx context.Context, c *Client, method, path string, body any) (result Result, err error) {
	err = c.do(ctx, method, path, body, &result)
	return result, err
}
