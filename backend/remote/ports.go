package remote

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/network/port"
)

// One server cannot take more of this computer's ports.
const maxPorts = 512

func (p *Peer) portsOf(sandbox string) *port.Sandbox {
	p.forwarding.Lock()
	defer p.forwarding.Unlock()
	return p.ports[sandbox]
}

// forward gives the running sandboxes' servers ports on this computer's loopback, as local ones have.
func (p *Peer) forward(sandboxes []api.Sandbox) {
	p.forwarding.Lock()
	defer p.forwarding.Unlock()
	gone, room := p.ports, maxPorts
	p.ports = map[string]*port.Sandbox{}
	for _, sandbox := range sandboxes {
		if sandbox.State != api.Running && len(sandbox.Ports) == 0 {
			continue
		}
		ports := gone[sandbox.Name]
		if delete(gone, sandbox.Name); ports == nil {
			ports = p.registry.Ports.Attach(func(inside int) (net.Conn, error) { return p.dialPort(sandbox.Name, inside) })
		}
		var listeners []link.Listener
		for _, listening := range sandbox.Ports[:min(len(sandbox.Ports), room)] {
			listeners = append(listeners, link.Listener{Port: listening.Port, Program: listening.Program})
		}
		ports.Report(listeners)
		p.ports[sandbox.Name], room = ports, room-len(listeners)
	}
	for _, ports := range gone {
		ports.Close()
	}
}

func (p *Peer) dialPort(sandbox string, inside int) (net.Conn, error) {
	conn, err := p.Socket(p.ctx, fmt.Sprintf("/v1/local/sandboxes/%s/ports/%d/connection", url.PathEscape(sandbox), inside), nil)
	if err != nil {
		return nil, err
	}
	return newPortConn(p.ctx, conn, true), nil
}

// runningPorts are a sandbox's ports, as they are now.
func (p *Peer) runningPorts(ctx context.Context, sandbox string) (*port.Sandbox, error) {
	if err := p.Refresh(ctx); err != nil {
		return nil, err
	}
	if ports := p.portsOf(sandbox); ports != nil {
		return ports, nil
	}
	return nil, api.Errorf(api.CodeConflict, "No sandbox named %.80q runs on %s.", sandbox, p.Name).Then("Start it, and try again.")
}

// ChangePort starts or stops the forwarding of a port to this computer.
func (p *Peer) ChangePort(ctx context.Context, name string, inside int, change api.ChangePort) (api.Port, error) {
	var sandbox api.Sandbox // for its name as it is spelled there
	if err := p.Call(ctx, http.MethodGet, "/v1/local/sandboxes/"+url.PathEscape(name), nil, &sandbox); err != nil {
		return api.Port{}, err
	}
	ports, err := p.runningPorts(ctx, sandbox.Name)
	if err != nil {
		return api.Port{}, err
	}
	return ports.Set(inside, change.Forward)
}
