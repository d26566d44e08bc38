package podman

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/containers/podman/v5/pkg/bindings"

	"paddock/backend/api"
	"paddock/backend/engine/podman/machine"
	"paddock/backend/home"
)

// ociRuntimes are tried, in this order, when the default one cannot start a container.
var ociRuntimes = []string{"runc", "crun"}

// To describe itself, Podman has dpkg search every package for its helpers.
// That takes four fifths of the time, and finds names that Paddock never reads.
const noPackageSearch = "DPKG_ADMINDIR=" + os.DevNull

// local returns the endpoint of this computer's Podman: the system's service
// if that answers, or else our own.
func (p *Pool) local(ctx context.Context) (string, error) {
	// The system's service would not heed a storage that this environment names.
	if system := systemSocket(); os.Getenv("CONTAINERS_STORAGE_CONF") == "" && checkReachable(ctx, "unix", system) == nil {
		return "unix://" + system, nil
	}
	return p.ownService(ctx, "podman", "system", "service", "--time=0")
}

// withRuntime connects to a short-lived service whose default is that OCI
// runtime, as Podman ignores the runtime named in a container's spec. A
// container keeps the runtime it was created with, so any service can start it.
func (p *Pool) withRuntime(ctx context.Context, name string) (context.Context, error) {
	endpoint, err := p.ownService(ctx, name, "--runtime", name, "system", "service", "--time=60")
	if err != nil {
		return nil, err
	}
	return bindings.NewConnection(ctx, endpoint)
}

// ownService returns the endpoint of a Podman service in our data folder, starting it with args if need be.
func (p *Pool) ownService(ctx context.Context, name string, args ...string) (string, error) {
	p.starting.Lock()
	defer p.starting.Unlock()
	socket, err := p.home.Socket(name)
	if err != nil {
		return "", err
	}
	endpoint, answers := "unix://"+socket, func() bool { return checkReachable(ctx, "unix", socket) == nil }
	if answers() || ctx.Err() != nil {
		return endpoint, ctx.Err()
	}
	program, err := exec.LookPath("podman")
	if err != nil {
		return "", machine.ErrNoPodman
	}
	_ = os.Remove(socket) // left by a service that was killed
	cmd := exec.Command(program, append(args, endpoint)...)
	cmd.Env = append(os.Environ(), home.Variable+"="+p.home.Root)
	// With either of these, Podman would be a client of another.
	cmd.Env = slices.DeleteFunc(cmd.Env, func(variable string) bool {
		return strings.HasPrefix(variable, "CONTAINER_HOST=") || strings.HasPrefix(variable, "CONTAINER_CONNECTION=")
	})
	cmd.Env = append(append(cmd.Env, noPackageSearch), settingsEnv(p.home)...)
	service, err := p.home.Spawn("podman", cmd)
	if err == nil {
		err = service.Await(ctx, answers)
	}
	if err != nil {
		return "", api.Errorf(api.CodeNoEngine, "Podman's service did not start: %v.", err).Then("Run `podman info` to see what it lacks.")
	}
	return endpoint, nil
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

// StopOwnServices ends the Podman services that this data folder started.
func (p *Pool) StopOwnServices() {
	for _, name := range append([]string{"podman"}, ociRuntimes...) {
		if socket, err := p.home.Socket(name); err == nil {
			stopListener(socket)
		}
	}
}

// Restart ends this data folder's Podman services and waits for that, so that the next Open reads Podman's settings anew.
func (p *Pool) Restart(ctx context.Context) error {
	p.starting.Lock()
	defer p.starting.Unlock()
	p.StopOwnServices()
	for _, name := range append([]string{"podman"}, ociRuntimes...) {
		socket, _ := p.home.Socket(name) // without one, nothing answers
		for checkReachable(ctx, "unix", socket) == nil {
			time.Sleep(20 * time.Millisecond)
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.engines, func(key poolKey, _ *Engine) bool { return key.local })
	return ctx.Err()
}
