// Package mcptools gives the built-in agent the tools of a sandbox's MCP servers.
// A server runs inside the sandbox, or is reached from there, and all that it says is untrusted.
package mcptools

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"paddock/backend/api"
)

// The limits are listed in docs/reference/limits.md.
const (
	startTimeout = 2 * time.Minute // the first start may be a download
	callTimeout  = 10 * time.Minute
	// OpenAI takes 128, with the agent's own.
	maxTools = 120
)

// Pool holds one sandbox's servers. They run on between turns, so that a browser keeps its page, and end with the link.
type Pool struct {
	mu      sync.Mutex
	clients map[string]*client
}

// client is the connection to one server.
type client struct {
	server api.MCPServer
	life   context.Context
	end    context.CancelCauseFunc
	ready  chan struct{} // is closed once the fields below are set

	session *mcp.ClientSession
	tools   []*mcp.Tool
	err     error
}

// Tools starts those of the servers that do not run, and ends all others. The problems are sentences for the person.
func (p *Pool) Tools(ctx context.Context, inside Inside, servers []api.MCPServer) (tools []Tool, problems []string) {
	p.keepOnly(servers)
	var clients []*client
	for _, server := range servers {
		clients = append(clients, p.client(inside, server))
	}
	for _, c := range clients {
		if err := c.await(ctx); err != nil {
			problems = append(problems, err.Error())
			continue
		}
		had := len(tools)
		for _, listed := range c.tools {
			tool, usable := describe(c.server, listed)
			if usable && len(tools) < maxTools && !slices.ContainsFunc(tools, func(other Tool) bool { return other.Name == tool.Name }) {
				tools = append(tools, tool)
			}
		}
		if len(tools)-had < len(c.tools) {
			problems = append(problems, fmt.Sprintf("The model gets only %d tools of the MCP server %s. "+
				"It can have %d from all servers, each with a valid schema of up to %d KB.", len(tools)-had, c.server.Name, maxTools, maxSchema>>10))
		}
	}
	return tools, problems
}

// Call uses a tool. It starts the tool's server again if that has ended.
func (p *Pool) Call(ctx context.Context, inside Inside, tool Tool, arguments []byte) (Result, error) {
	c := p.client(inside, tool.server)
	if err := c.await(ctx); err != nil {
		return Result{}, err
	}
	late := api.Errorf(api.CodeUnavailable, "The MCP server %s did not answer within %v.", c.server.Name, callTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, callTimeout, late)
	defer cancel()
	result, err := c.session.CallTool(ctx, tool.params(arguments))
	switch {
	case err == nil:
		return resultOf(result), nil
	case ctx.Err() != nil:
		return Result{}, context.Cause(ctx)
	}
	return Result{}, api.Errorf(api.CodeUnavailable, "The MCP server %s failed: %.1000s", c.server.Name, err.Error())
}

func (p *Pool) keepOnly(servers []api.MCPServer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for name, c := range p.clients {
		if !slices.ContainsFunc(servers, func(server api.MCPServer) bool { return server.Name == name }) {
			c.end(nil)
			delete(p.clients, name)
		}
	}
}

func (p *Pool) client(inside Inside, server api.MCPServer) *client {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := p.clients[server.Name]
	if c != nil && c.life.Err() == nil && reflect.DeepEqual(c.server, server) {
		return c
	}
	if c != nil {
		c.end(nil)
	}
	if p.clients == nil {
		p.clients = map[string]*client{}
	}
	c = &client{server: server, ready: make(chan struct{})}
	c.life, c.end = context.WithCancelCause(inside.Life)
	p.clients[server.Name] = c
	go c.run(inside)
	return c
}

func (c *client) await(ctx context.Context) error {
	select {
	case <-c.ready:
		return c.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (c *client) run(inside Inside) {
	defer c.end(nil)
	complaints := new(lastWords)
	timer := time.AfterFunc(startTimeout, func() { c.end(fmt.Errorf("it did not answer within %v", startTimeout)) })
	err := c.start(inside, complaints)
	timer.Stop()
	if c.session != nil {
		context.AfterFunc(c.life, func() { c.session.Close() })
	}
	if err != nil {
		c.end(err)
		if err = context.Cause(c.life); complaints.String() != "" {
			err = errors.New(complaints.String())
		}
		c.err = api.Errorf(api.CodeUnavailable, "The MCP server %s did not start, so the model lacks its tools: %.500s",
			c.server.Name, err.Error())
	}
	close(c.ready)
	if err == nil {
		_ = c.session.Wait() // the next use starts it again
	}
}

// lastWithInitialize is asked for first: some older servers end, or stay silent, at the request with which later versions begin.
const lastWithInitialize = "2025-11-25"

func (c *client) start(inside Inside, complaints *lastWords) (err error) {
	paddock := mcp.NewClient(&mcp.Implementation{Name: "paddock", Version: "1"}, nil)
	for _, version := range []string{lastWithInitialize, ""} {
		var transport mcp.Transport
		if transport, err = inside.transport(c.life, c.server, complaints); err != nil {
			return err
		}
		if c.session, err = paddock.Connect(c.life, transport, &mcp.ClientSessionOptions{ProtocolVersion: version}); !isRefusal(err) {
			break
		}
	}
	if err != nil {
		return err
	}
	if offers := c.session.InitializeResult().Capabilities; offers != nil && offers.Tools == nil {
		return nil
	}
	for tool, err := range c.session.Tools(c.life, nil) {
		if err != nil || len(c.tools) > maxTools {
			return err
		}
		c.tools = append(c.tools, tool)
	}
	return nil
}
