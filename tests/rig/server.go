package rig

import (
	"context"
	"fmt"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/client"
)

// Listen has the Computer's service take devices on a loopback port, and returns that address. Flags are those of `paddock serve`.
func (c *Computer) Listen(flags ...string) (address string, err error) {
	service := client.New(c.Home(), "api")
	service.Program = "/nonexistent"
	// A call that finds no service would make the home, as this process's user.
	look := func() (state api.State) {
		if service.Serving(context.Background()) {
			state, _ = service.State(context.Background()) // it may be on its way out
		}
		return state
	}
	before := look()
	var said strings.Builder
	cmd := c.Command(context.Background(), "paddock", append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	cmd.Stderr, cmd.WaitDelay = &said, time.Second
	if err := cmd.Start(); err != nil {
		return "", err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }() // Close quits it
	for deadline := time.After(3 * time.Minute); ; {
		if state := look(); state.Service.PID != before.Service.PID && state.Service.Listen != "" {
			return state.Service.Listen, nil
		}
		select {
		case err := <-ended:
			return "", fmt.Errorf("paddock serve ended (%w): %s", err, said.String())
		case <-deadline:
			return "", fmt.Errorf("paddock serve does not listen")
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Pair adds a server that listens at address to the Computer's remotes, through a Wire.
func (c *Computer) Pair(name string, server *Computer, address string) (*Wire, error) {
	wire, err := NewWire(address)
	if err != nil {
		return nil, err
	}
	url, err := server.Output("paddock", "pair", "--address", wire.Address)
	if err == nil {
		_, err = c.Output("paddock", "remote", "add", name, url)
	}
	if err != nil {
		wire.Close()
	}
	return wire, err
}
