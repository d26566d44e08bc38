package software

import (
	"context"
	"slices"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/agents"
	"paddock/backend/store"
)

// browserProgram starts the MCP server, which has the add-on's name.
const browserProgram = "/usr/local/bin/paddock-browser"

var errHostBrowser = api.Errorf(api.CodeInvalid, "With host isolation, Paddock installs no browser.").Then("Use a container.")

// Browser gives a sandbox's agents a headless Chromium. It comes before the agents, whose files list its MCP server.
type Browser struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	AddOns  *AddOns
	Servers *agents.MCPServers
}

// New implements sandbox.Feature.
func (b *Browser) New(request api.CreateSandbox, record *store.Sandbox) error {
	if record.Browser = request.Browser; record.Browser && !b.Sandbox.Can().Images {
		return errHostBrowser
	}
	return nil
}

// Prepare implements sandbox.Feature.
func (b *Browser) Prepare(context.Context, *engine.Spec) error {
	if record := b.Sandbox.Record(); record.Browser && record.Phase == store.Creating {
		return b.offer(true)
	}
	return nil
}

// Describe implements sandbox.Feature.
func (b *Browser) Describe(status sandbox.Status, described *api.Sandbox) {
	if !status.Record.Browser {
		return
	}
	described.Browser = &api.Browser{Installed: slices.Contains(status.Record.AddOns, BrowserAddOn)}
	if failure := b.AddOns.Failure(); !described.Browser.Installed && failure != nil {
		described.Browser.Reason = api.AsError(failure).Error()
	}
}

// Plan switches the browser with no restart. A stopped sandbox installs it at its next start.
func (b *Browser) Plan(_ context.Context, c *sandbox.Change) error {
	if c.Browser == nil || !*c.Browser && !c.Before.Record.Browser {
		return nil
	}
	on := *c.Browser
	switch {
	case !b.Sandbox.Can().Images:
		return errHostBrowser
	case on && b.Sandbox.Can().Apart && !slices.Contains(c.Before.Record.AddOns, BrowserAddOn):
		return api.Errorf(api.CodeInvalid, "On a cluster, a browser that is installed now would be gone when the sandbox stops.").
			Then("Make a sandbox with --browser.")
	case on && c.Before.Pause != nil:
		return c.Before.Pause.Reason
	case on && c.Before.State != api.Stopped && c.Before.State != api.Failed:
		b.AddOns.Want(c, BrowserAddOn)
	}
	c.Edit(func(r *store.Sandbox) { r.Browser = on })
	c.At(sandbox.Stored, func(context.Context) error { return b.offer(on) })
	_, err := b.offered(on)
	return err
}

func (b *Browser) server() api.MCPServer {
	return api.MCPServer{Name: BrowserAddOn, Sandbox: b.Sandbox.Name, Command: []string{browserProgram}}
}

// offered says whether the browser is among the sandbox's MCP servers. It fails if it is wanted there and cannot be added.
func (b *Browser) offered(wanted bool) (bool, error) {
	servers, err := b.Servers.List(b.Sandbox.Name)
	if err != nil {
		return false, err
	}
	at := slices.IndexFunc(servers, func(server api.MCPServer) bool { return server.Name == BrowserAddOn && server.Sandbox != "" })
	switch ours := at >= 0 && slices.Contains(servers[at].Command, browserProgram); {
	case ours || !wanted:
		return ours, nil
	case at >= 0:
		return false, api.Errorf(api.CodeConflict, "%s has another MCP server named %s.", b.Sandbox.Name, BrowserAddOn).
			Then("Remove or rename that one; `paddock mcp-server ls` shows it.")
	}
	return false, agent.CheckMCPServer(b.server(), servers)
}

// offer puts the browser among the sandbox's MCP servers, or takes it off. It leaves a namesake of the person's alone.
func (b *Browser) offer(on bool) error {
	switch offered, err := b.offered(on); {
	case err != nil || offered == on:
		return err
	case on:
		_, err = b.Servers.Put(b.server())
		return err
	default:
		_, err = b.Servers.Delete(b.Sandbox.Name, BrowserAddOn)
		return err
	}
}
