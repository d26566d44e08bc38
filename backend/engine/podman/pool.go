// Package podman runs sandboxes on Podman 4, 5 and 6, rootful or rootless.
package podman

import (
	"context"
	"net"
	"net/url"
	"sync"
	"time"

	"github.com/containers/podman/v5/pkg/bindings"
	docker "github.com/docker/docker/client"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/moby"
	"paddock/backend/home"
)

const connectTimeout = 30 * time.Second

// Pool keeps one connection for each endpoint, and starts Podman's service
// when this computer has none running.
type Pool struct {
	// Machine is where this computer's Podman runs, unless that is Native. Set both before the first Open.
	Machine Machine
	// Native is true on Linux, where only the endpoint engine.Machine stands for the machine.
	Native bool

	home home.Home

	mu       sync.Mutex // guards engines
	engines  map[poolKey]*Engine
	starting sync.Mutex // lets one caller start the service
}

type poolKey struct {
	endpoint string
	local    bool
}

// NewPool returns a Pool whose own Podman service listens in that data folder.
func NewPool(h home.Home) *Pool { return &Pool{home: h, engines: map[poolKey]*Engine{}} }

// Open is an engine.Opener.
func (p *Pool) Open(ctx context.Context, endpoint string) (engine.Engine, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	var err error
	local := endpoint == "" || endpoint == engine.Podman
	if p.Machine != nil && (endpoint == engine.Machine || local && !p.Native) {
		return p.openMachine(ctx)
	}
	if local {
		if endpoint, err = p.local(ctx); err != nil {
			return nil, err
		}
	}
	address, err := url.Parse(endpoint)
	if err != nil || address.Scheme != "unix" && address.Scheme != "tcp" {
		return nil, api.Errorf(api.CodeNoEngine, "%q is not an engine address that Paddock can use.", endpoint).
			Then("Set CONTAINER_HOST to one like unix:///run/podman/podman.sock, or unset it.")
	}
	// The bindings retry for over half a second, so ask the socket first.
	if err := checkReachable(ctx, address.Scheme, address.Host+address.Path); err != nil {
		return nil, stopped(endpoint)
	}
	key := poolKey{endpoint, local}
	p.mu.Lock()
	known := p.engines[key]
	p.mu.Unlock()
	if known != nil {
		return known, nil
	}
	opened, err := connect(ctx, endpoint, address)
	if err != nil {
		return nil, err
	}
	if local {
		opened.withRuntime, opened.endpoint = p.withRuntime, engine.Podman
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.engines[key] = opened
	return opened, nil
}

func connect(ctx context.Context, endpoint string, address *url.URL) (*Engine, error) {
	connection, err := bindings.NewConnection(ctx, endpoint)
	if err != nil && ctx.Err() != nil {
		return nil, stopped(endpoint)
	} else if err != nil {
		return nil, api.Errorf(api.CodeNoEngine, "What listens at %s is not Podman 4 or later.", endpoint).
			Then("Point CONTAINER_HOST at Podman's socket, or unset it.")
	}
	return newEngine(connection, endpoint, address, docker.WithHost(endpoint))
}

func newEngine(connection context.Context, endpoint string, address *url.URL, options ...docker.Opt) (*Engine, error) {
	compatible, err := docker.NewClientWithOpts(append(options, docker.WithVersion("1.41"))...)
	if err != nil {
		return nil, err
	}
	e := &Engine{
		endpoint: endpoint, connection: context.WithoutCancel(connection),
		docker: moby.API{Client: compatible, Name: "Podman", Stopped: stopped(endpoint)},
	}
	e.Pauser = e.pauser()
	if address.Scheme == "unix" {
		e.socket = address.Path
	}
	return e, nil
}

func checkReachable(ctx context.Context, network, address string) error {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err == nil {
		conn.Close()
	}
	return err
}

func stopped(endpoint string) *api.Error {
	return api.Errorf(api.CodeNoEngine, "Podman does not answer at %s.", endpoint).
		Then("Start it with `podman system service --time=0 %s`, or unset CONTAINER_HOST to let Paddock start it.", endpoint)
}
