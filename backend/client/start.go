package client

import (
	"context"
	"encoding/json"
	"net"
	"os/exec"
	"time"

	"paddock/backend/api"
	"paddock/backend/home"
	"paddock/backend/internal/process"
)

const startTimeout = time.Minute

// Serving reports whether the service runs, without starting it.
func (c *Client) Serving(ctx context.Context) bool {
	conn, err := c.home.Dial(ctx)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// AwaitSupervised waits for a service that something else starts, and starts none from then on.
// It ends one that is older than this client's paddock, which the supervisor then starts in its place.
func (c *Client) AwaitSupervised(ctx context.Context) error {
	c.passive.Store(true)
	c.upgraded.Do(func() {})
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	ours, dismissed := c.release(ctx), 0
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		state, err := c.State(ctx)
		if err != nil || state.Service.PID == dismissed {
			continue
		}
		if state.Service.Version == ours.Version || !ours.Supersedes(c.home.Incumbent().Release) {
			return nil
		}
		dismissed = state.Service.PID
		process.Terminate(dismissed)
	}
	return api.Errorf(api.CodeUnavailable, "Paddock's service did not start.")
}

func (c *Client) dial(ctx context.Context) (net.Conn, error) {
	c.upgraded.Do(func() { c.upgrade(ctx) })
	conn, err := c.home.Dial(ctx)
	if err == nil {
		return conn, nil
	}
	if c.passive.Load() {
		return nil, api.Errorf(api.CodeUnavailable, "Paddock has quit.").Then("Open it again.")
	}
	// Another client's service may be taking over, and the connection is the proof that one has.
	err = c.startService(ctx, func() bool {
		conn, _ = c.home.Dial(ctx)
		return conn != nil
	})
	if err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "Paddock's service did not start: %v.", err).Then("Run `paddock serve` to see why.")
	}
	return conn, nil
}

// upgrade has this client's paddock take over from an older service. If it cannot, the older one serves on.
func (c *Client) upgrade(ctx context.Context) {
	ours := c.release(ctx)
	outdated := func() bool { return ours.Supersedes(c.home.Incumbent().Release) }
	if ours.Version != "" && outdated() && c.Serving(ctx) && outdated() {
		_ = c.startService(ctx, func() bool { return !outdated() && c.Serving(ctx) })
	}
}

// release is that of the paddock that this client would start, or the zero value if there is none.
func (c *Client) release(ctx context.Context) home.Release {
	release := c.Release
	if program, err := c.program(); err == nil && release.Version == "" {
		if said, err := home.Apart(exec.CommandContext(ctx, program, "version", "--json")).Output(); err == nil {
			_ = json.Unmarshal(said, &release)
		}
	}
	return release
}

func (c *Client) program() (string, error) {
	if c.Program != "" {
		return c.Program, nil
	}
	return home.Program("paddock")
}

// startService starts a service. One that takes another's place gets that one's arguments.
func (c *Client) startService(ctx context.Context, ready func() bool) error {
	program, err := c.program()
	if err != nil {
		return err
	}
	args := []string{"serve"}
	if incumbent := c.home.Incumbent(); len(incumbent.Args) > 0 && c.Serving(ctx) {
		args = incumbent.Args
	}
	service, err := c.home.Spawn("service", home.OwnScope(ctx, program, args...))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	return service.Await(ctx, ready)
}
