package client

import (
	"context"
	"encoding/json"

	"paddock/backend/api"
)

// Login opens one channel of a login, and returns once its program runs or its connection is made. Closing it hangs up.
func (c *Client) Login(ctx context.Context, name string, login api.Login) (*Process, error) {
	p, err := c.process(ctx, sandboxPath(name)+"/login", login)
	if err != nil {
		return nil, err
	}
	_, message, err := p.conn.Read(ctx)
	if err == nil && len(message) > 0 && api.Channel(message[0]) == api.ChannelStarted {
		return p, nil
	}
	p.Close()
	if failure := new(api.Error); len(message) > 0 && api.Channel(message[0]) == api.ChannelError &&
		json.Unmarshal(message[1:], failure) == nil {
		return nil, failure
	}
	return nil, transportError(ctx, err)
}

// Signal sends a login's program the signal of that name, such as TERM.
func (p *Process) Signal(name string) error { return p.send(api.ChannelSignal, []byte(name)) }

// Wake starts a sandbox that is stopped, and returns it. One that is paused stays so: only a start lets it run above its cap.
func (c *Client) Wake(ctx context.Context, name string) (api.Sandbox, error) {
	sandbox, err := c.Sandbox(ctx, name)
	if err != nil || sandbox.State != api.Stopped && sandbox.State != api.Failed {
		return sandbox, err
	}
	return c.Start(ctx, name)
}
