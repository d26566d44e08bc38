package sandbox

import (
	"context"
	"slices"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/store"
)

const (
	// browserAddOn also names the MCP server, which browserProgram starts.
	browserAddOn   = "browser"
	browserProgram = "/usr/local/bin/paddock-browser"
	// Only what is used of it takes memory, under the sandbox's cap.
	browserSharedMemory = 1 << 30
)

var errHostBrowser = api.Errorf(api.CodeInvalid, "With host isolation, Paddock installs no browser.").Then("Use a container.")

// sharedMemory stays once the browser is installed, so that switching it off needs no new container.
func sharedMemory(record store.Sandbox) int64 {
	if record.Browser || slices.Contains(record.AddOns, browserAddOn) {
		return browserSharedMemory
	}
	return 0
}

func describeBrowser(s status) *api.Browser {
	if !s.record.Browser {
		return nil
	}
	browser := &api.Browser{Installed: slices.Contains(s.record.AddOns, browserAddOn)}
	if !browser.Installed && s.addOnFailure != nil {
		browser.Reason = api.AsError(s.addOnFailure).Error()
	}
	return browser
}

// planBrowser switches the browser with no restart. A stopped sandbox installs it at its next start.
func (m *Manager) planBrowser(_ context.Context, p *changePlan) error {
	s := p.before
	switch {
	case !p.switchesBrowser():
		return nil
	case s.record.Isolation == api.Host:
		return errHostBrowser
	case *p.Browser && s.paused():
		return errPaused(s)
	case *p.Browser && s.state != api.Stopped && s.state != api.Failed:
		p.addOns = append(p.addOns, browserAddOn)
	}
	p.edit(func(r *store.Sandbox) { r.Browser = *p.Browser })
	_, err := m.browserOffered(s.record.Name, *p.Browser)
	return err
}

func (p *changePlan) switchesBrowser() bool {
	return p.Browser != nil && (*p.Browser || p.before.record.Browser)
}

func browserServer(sandbox string) api.MCPServer {
	return api.MCPServer{Name: browserAddOn, Sandbox: sandbox, Command: []string{browserProgram}}
}

// browserOffered says whether the browser is among a sandbox's MCP servers. It fails if it is wanted there and cannot be added.
func (m *Manager) browserOffered(name string, wanted bool) (bool, error) {
	servers, err := m.MCPServers(name)
	if err != nil {
		return false, err
	}
	at := slices.IndexFunc(servers, func(server api.MCPServer) bool { return server.Name == browserAddOn && server.Sandbox != "" })
	switch ours := at >= 0 && slices.Contains(servers[at].Command, browserProgram); {
	case ours || !wanted:
		return ours, nil
	case at >= 0:
		return false, api.Errorf(api.CodeConflict, "%s has another MCP server named %s.", name, browserAddOn).
			Then("Remove or rename that one; `paddock mcp-server ls` shows it.")
	}
	return false, agent.CheckMCPServer(browserServer(name), servers)
}

// offerBrowser puts the browser among a sandbox's MCP servers, or takes it off. It leaves a namesake of the person's alone.
func (m *Manager) offerBrowser(ctx context.Context, name string, on bool) error {
	switch offered, err := m.browserOffered(name, on); {
	case err != nil || offered == on:
		return err
	case on:
		return m.SetMCPServer(ctx, browserServer(name))
	default:
		return m.RemoveMCPServer(ctx, name, browserAddOn)
	}
}
