package podman

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"path"
	"time"

	"github.com/containers/podman/v5/pkg/bindings"
	"github.com/containers/podman/v5/pkg/specgen"
	docker "github.com/docker/docker/client"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/podman/machine"
	"paddock/backend/link"
)

// Machine is the virtual machine in which Podman runs on macOS and Windows, and on Linux by choice.
type Machine interface {
	// Endpoint is a unix:// or an ssh:// address, the latter with the file of its key.
	Endpoint(ctx context.Context) (endpoint, identity string, err error)
	// Path is where the machine has a path of this computer.
	Path(path string) (string, error)
}

var errMachineSilent = api.Errorf(api.CodeNoEngine, "Podman does not answer in its machine.").
	Then("Restart that with `podman machine stop` and `podman machine start`.")

// openMachine connects anew whenever the last connection is dead, as one by ssh is after a restart.
func (p *Pool) openMachine(ctx context.Context) (engine.Engine, error) {
	endpoint, identity, err := p.Machine.Endpoint(ctx)
	if p.Native && errors.Is(err, machine.ErrMissing) {
		return nil, machine.ErrMissing.Then("Create it with `paddock setup --engine machine`.")
	} else if err != nil {
		return nil, err
	}
	key := poolKey{endpoint, true}
	p.mu.Lock()
	known := p.engines[key]
	p.mu.Unlock()
	if known != nil && (identity == "" || known.alive(ctx)) {
		return known, nil
	}
	address, err := url.Parse(endpoint)
	if err != nil {
		return nil, err
	}
	var opened *Engine
	if address.Scheme == "ssh" {
		opened, err = connectSSH(ctx, address, identity)
	} else {
		opened, err = connect(ctx, endpoint, address)
	}
	if err != nil {
		slog.Warn("connecting to the Podman machine", "error", err)
		return nil, errMachineSilent
	}
	opened.machine, opened.endpoint, opened.docker.Stopped = p.Machine, engine.Podman, errMachineSilent
	if p.Native {
		opened.endpoint = engine.Machine
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.engines[key] = opened
	return opened, nil
}

func (e *Engine) alive(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	_, err := e.docker.Ping(ctx)
	return err == nil
}

// connectSSH lets the Docker client share the bindings' connection.
func connectSSH(ctx context.Context, address *url.URL, identity string) (*Engine, error) {
	connection, err := bindings.NewConnectionWithIdentity(ctx, address.String(), identity, true)
	if err != nil {
		return nil, err
	}
	client, err := bindings.GetClient(connection)
	if err != nil {
		return nil, err
	}
	dial := client.Client.Transport.(*http.Transport).DialContext
	return newEngine(connection, address.String(), address, docker.WithHost("tcp://"+address.Host), docker.WithDialContext(dial))
}

// translateMounts does for a spec what Podman's own command line does for --volume.
func (e *Engine) translateMounts(spec *specgen.SpecGenerator) (err error) {
	if e.machine != nil && spec.SeccompProfilePath != "" {
		spec.SeccompProfilePath, err = e.machine.Path(spec.SeccompProfilePath)
	}
	for i := 0; e.machine != nil && err == nil && i < len(spec.Mounts); i++ {
		if spec.Mounts[i].Type == "bind" && path.Dir(spec.Mounts[i].Destination) != link.MeasureDir {
			spec.Mounts[i].Source, err = e.machine.Path(spec.Mounts[i].Source)
		}
	}
	return err
}

// Sees explains why a path of this computer cannot be mounted, if the engine's machine lacks it.
func (e *Engine) Sees(path string) (err error) {
	if e.machine != nil {
		_, err = e.machine.Path(path)
	}
	return err
}
