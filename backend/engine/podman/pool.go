// Package podman runs sandboxes on Podman 4 and 5, rootful or rootless.
package podman

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/containers/podman/v5/pkg/bindings"
	docker "github.com/docker/docker/client"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/home"
)

const connectTimeout = 30 * time.Second

// Pool keeps one connection for each endpoint, and starts Podman's service
// when this computer has none running.
type Pool struct {
	home home.Home

	mu       sync.Mutex // guards engines
	engines  map[string]*Engine
	starting sync.Mutex // lets one caller start the service
}

// NewPool returns a Pool whose own Podman service listens in that home.
func NewPool(h home.Home) *Pool { return &Pool{home: h, engines: map[string]*Engine{}} }

// Open is an engine.Opener.
func (p *Pool) Open(ctx context.Context, endpoint string) (engine.Engine, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	var err error
	if endpoint == "" {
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
	if err := knock(ctx, address.Scheme, address.Host+address.Path); err != nil {
		return nil, stopped(endpoint)
	}
	p.mu.Lock()
	known := p.engines[endpoint]
	p.mu.Unlock()
	if known != nil {
		return known, nil
	}
	opened, err := connect(ctx, endpoint, address)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.engines[endpoint] = opened
	return opened, nil
}

func connect(ctx context.Context, endpoint string, address *url.URL) (*Engine, error) {
	connection, err := bindings.NewConnection(ctx, endpoint)
	if err != nil {
		return nil, api.Errorf(api.CodeNoEngine, "What listens at %s is not Podman 4 or later.", endpoint).
			Then("Point CONTAINER_HOST at Podman's socket, or unset it.")
	}
	compatible, err := docker.NewClientWithOpts(docker.WithHost(endpoint), docker.WithVersion("1.41"))
	if err != nil {
		return nil, err
	}
	e := &Engine{endpoint: endpoint, connection: context.WithoutCancel(connection), docker: compatible}
	if address.Scheme == "unix" {
		e.socket = address.Path
	}
	return e, nil
}

func knock(ctx context.Context, network, address string) error {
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

// local returns the endpoint of this computer's Podman: the system's service
// if that answers, or else our own.
func (p *Pool) local(ctx context.Context) (string, error) {
	if runtime.GOOS != "linux" {
		return "", api.Errorf(api.CodeNoEngine, "Paddock cannot find Podman's machine by itself on this system.").
			Then("Start it with `podman machine start`, and set CONTAINER_HOST to its socket.")
	}
	p.starting.Lock()
	defer p.starting.Unlock()
	own, err := p.home.Socket("podman")
	if err != nil {
		return "", err
	}
	for _, socket := range []string{own, systemSocket()} {
		if knock(ctx, "unix", socket) == nil {
			return "unix://" + socket, nil
		}
	}
	program, err := exec.LookPath("podman")
	if err != nil {
		return "", api.Errorf(api.CodeNoEngine, "Podman is not installed.").
			Then("Install it, on Debian or Ubuntu with `sudo apt-get install podman runc catatonit uidmap`.")
	}
	_ = os.Remove(own) // left by a service that was killed
	service, err := p.home.Spawn("podman", exec.Command(program, "system", "service", "--time=0", "unix://"+own))
	if err == nil {
		err = service.Await(ctx, func() bool { return knock(ctx, "unix", own) == nil })
	}
	if err != nil {
		return "", api.Errorf(api.CodeNoEngine, "Podman's service did not start: %v.", err).Then("Run `podman info` to see what it lacks.")
	}
	return "unix://" + own, nil
}

func systemSocket() string {
	if os.Geteuid() == 0 {
		return "/run/podman/podman.sock"
	}
	runtimeDir := os.Getenv("XDG_RUNTIME_DIR")
	if runtimeDir == "" {
		runtimeDir = fmt.Sprintf("/run/user/%d", os.Geteuid())
	}
	return filepath.Join(runtimeDir, "podman", "podman.sock")
}

// StopOwnService ends the Podman service that this home started, if one runs.
func (p *Pool) StopOwnService() {
	if own, err := p.home.Socket("podman"); err == nil {
		stopListener(own)
	}
}
