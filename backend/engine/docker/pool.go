// Package docker runs sandboxes on Docker 20.10 and later: as root, rootless, or in Docker Desktop.
package docker

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/versions"
	"github.com/docker/docker/client"

	"paddock/backend/api"
	"paddock/backend/engine/moby"
)

const (
	connectTimeout = 30 * time.Second
	oldestAPI      = "1.41" // of Docker 20.10
)

// ErrPodman says that Podman answers at the address, as it does where it stands in for Docker.
var ErrPodman = errors.New("that is Podman")

// Pool keeps one connection for each address. It never starts Docker, which takes root.
type Pool struct {
	engines sync.Map // address → *Engine
}

// Open reaches the Docker at an address.
func (p *Pool) Open(ctx context.Context, address string) (*Engine, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	if known, ok := p.engines.Load(address); ok {
		e := known.(*Engine)
		if checkReachable(ctx, e.api) == nil {
			return e, nil
		}
		p.engines.Delete(address) // it may come back as another version
		_ = e.api.Close()
	}
	connection, err := dial(address)
	if err != nil {
		return nil, err
	}
	e, err := greet(ctx, connection)
	if err != nil {
		_ = connection.Close()
		return nil, err
	}
	p.engines.Store(address, e)
	return e, nil
}

func dial(address string) (moby.API, error) {
	scheme, _, _ := strings.Cut(address, "://")
	if scheme == "ssh" {
		return moby.API{}, api.Errorf(api.CodeNoEngine, "Docker at %.200s is on another machine, which cannot see this one's folders.", address).
			Then("Run Paddock there, and add it with `paddock remote add`.")
	}
	connection, err := client.NewClientWithOpts(client.WithHost(address), client.WithAPIVersionNegotiation())
	if err != nil || !slices.Contains([]string{"unix", "tcp", "npipe"}, scheme) {
		return moby.API{}, api.Errorf(api.CodeNoEngine, "%.200q is not an engine address that Paddock can use.", address).
			Then("Set DOCKER_HOST to one like unix:///var/run/docker.sock, or unset it.")
	}
	stopped := api.Errorf(api.CodeNoEngine, "Docker does not answer at %s.", address).
		Then("Start Docker Desktop, or run `sudo systemctl start docker`. If it listens elsewhere, set DOCKER_HOST.")
	return moby.API{Client: connection, Name: "Docker", Stopped: stopped}, nil
}

func checkReachable(ctx context.Context, connection moby.API) error {
	conn, err := connection.Dialer()(ctx)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return api.Errorf(api.CodeNoEngine, "Your account may not use Docker at %s.", connection.DaemonHost()).
			Then("Install Podman, which needs no special rights. " +
				"Or run `sudo usermod -aG docker $USER` and log in again, which gives the account root's.")
	case err != nil:
		return connection.Stopped
	}
	return conn.Close()
}

func greet(ctx context.Context, connection moby.API) (*Engine, error) {
	if err := checkReachable(ctx, connection); err != nil {
		return nil, err
	}
	version, err := connection.ServerVersion(ctx)
	switch {
	case ctx.Err() != nil:
		return nil, connection.Explain(ctx, "answer", ctx.Err())
	case err != nil || version.APIVersion == "":
		return nil, api.Errorf(api.CodeNoEngine, "What listens at %s is not Docker, or wants TLS.", connection.DaemonHost()).
			Then("Point DOCKER_HOST at Docker's socket, or unset it.")
	case slices.ContainsFunc(version.Components, func(part types.ComponentVersion) bool { return part.Name == "Podman Engine" }):
		return nil, ErrPodman
	case versions.LessThan(version.APIVersion, oldestAPI):
		return nil, api.Errorf(api.CodeNoEngine, "Docker %s is too old.", version.Version).Then("Install Docker 20.10 or later, or Podman.")
	case version.Os != "linux":
		return nil, api.Errorf(api.CodeNoEngine, "Docker is set to run Windows containers.").
			Then("Choose “Switch to Linux containers” in Docker Desktop's menu.")
	}
	e := &Engine{api: connection, arch: version.Arch}
	e.Pauser = e.pauser()
	if _, err := e.Info(ctx); err != nil {
		return nil, err
	}
	return e, nil
}
