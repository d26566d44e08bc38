// Package choice picks the engine that an endpoint stands for.
package choice

import (
	"context"
	"errors"
	"strings"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/docker"
)

// Chooser opens Podman, its machine or Docker.
type Chooser struct {
	OpenPodman engine.Opener
	// HasPodman reports whether this computer has Podman, running or not.
	HasPodman func(context.Context) bool
	// OffersMachine reports whether it can run a Podman machine beside its own Podman.
	OffersMachine func(context.Context) bool
	Docker        docker.Finder
	// Chosen is the default that the person has set, if any.
	Chosen func() (api.Engine, error)

	// Cluster is the one engine of a service that runs in a pod, and nil elsewhere.
	Cluster engine.Engine

	dockers docker.Pool
}

// Open is an engine.Opener.
func (c *Chooser) Open(ctx context.Context, endpoint string) (engine.Engine, error) {
	if c.Cluster != nil {
		return c.openCluster(endpoint)
	}
	address, byDefault := strings.CutPrefix(endpoint, engine.DefaultOrDockerAt)
	if byDefault || endpoint == "" {
		chosen, err := c.Chosen()
		if err != nil {
			return nil, err
		}
		if endpoint = c.byDefault(ctx, chosen, address != ""); endpoint == engine.Docker {
			endpoint = engine.DockerAt + address
		}
	}
	drivers := map[string]engine.Opener{engine.Podman: c.OpenPodman, engine.Docker: c.openDocker, engine.Machine: c.openMachine}
	scheme, address := engine.Split(endpoint)
	if open := drivers[scheme]; open != nil {
		return open(ctx, address)
	}
	return nil, api.Errorf(api.CodeNoEngine, "%.200q is not an engine address that Paddock can use.", endpoint).
		Then("Set CONTAINER_HOST to one like unix:///run/podman/podman.sock, or unset it.")
}

// byDefault never falls back from a Podman that is broken or asleep, so that
// sandboxes do not land on one engine today and on the other tomorrow.
func (c *Chooser) byDefault(ctx context.Context, chosen api.Engine, dockerNamed bool) string {
	switch {
	case c.Cluster != nil:
		return engine.Kubernetes
	case chosen != "":
		return string(chosen)
	case !c.HasPodman(ctx) && (dockerNamed || c.Docker.Present()):
		return engine.Docker
	}
	return engine.Podman
}

func (c *Chooser) openCluster(endpoint string) (engine.Engine, error) {
	if !engine.IsDefault(endpoint) && endpoint != engine.Kubernetes {
		return nil, api.Errorf(api.CodeInvalid, "A cluster has no other engine than Kubernetes.").Then("Leave --engine out.")
	}
	return c.Cluster, nil
}

func (c *Chooser) openMachine(ctx context.Context, _ string) (engine.Engine, error) {
	return c.OpenPodman(ctx, engine.Machine)
}

func (c *Chooser) openDocker(ctx context.Context, wish string) (engine.Engine, error) {
	address, err := c.Docker.Address(wish)
	if err != nil {
		return nil, err
	}
	if wish == "" && !c.Docker.Present() {
		return nil, api.Errorf(api.CodeNoEngine, "Docker was not found on this computer.").
			Then("Install and start it, set DOCKER_HOST to its socket, or use Podman with `--engine podman`.")
	}
	opened, err := c.dockers.Open(ctx, address)
	if errors.Is(err, docker.ErrPodman) {
		return c.OpenPodman(ctx, address)
	}
	if err != nil {
		return nil, err
	}
	return opened, nil
}

// List says which engines this computer has, without starting any.
func (c *Chooser) List(ctx context.Context) (api.Engines, error) {
	chosen, err := c.Chosen()
	engines := api.Engines{Present: []api.Engine{}, Chosen: chosen, Default: api.Engine(c.byDefault(ctx, chosen, false))}
	if c.Cluster != nil {
		return api.Engines{Present: []api.Engine{engines.Default}, Default: engines.Default}, err
	}
	if c.HasPodman(ctx) {
		engines.Present = append(engines.Present, engine.Podman)
	}
	if c.OffersMachine(ctx) {
		engines.Present = append(engines.Present, engine.Machine)
	}
	if c.Docker.Present() {
		engines.Present = append(engines.Present, engine.Docker)
	}
	return engines, err
}

// Default is the engine that the empty endpoint stands for.
func (c *Chooser) Default(ctx context.Context) string {
	chosen, _ := c.Chosen() // Open reports it
	return c.byDefault(ctx, chosen, false)
}
