package podman

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os/exec"
	"time"

	"github.com/containers/podman/v5/libpod/define"
	"github.com/containers/podman/v5/pkg/bindings/containers"
	"github.com/containers/podman/v5/pkg/bindings/volumes"
	"github.com/containers/podman/v5/pkg/domain/entities/types"
	"github.com/containers/podman/v5/pkg/errorhandling"
	"github.com/containers/podman/v5/pkg/specgen"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/recreate"
)

// Run starts the container, creating it if there is none with these mounts.
func (e *Engine) Run(ctx context.Context, spec engine.Spec) error {
	err := e.run(ctx, spec)
	// The engine may be finishing what a killed service asked of it.
	for tries := 0; errors.Is(err, errNameTaken) && tries < 30; tries++ {
		time.Sleep(300 * time.Millisecond)
		err = e.run(ctx, spec)
	}
	return err
}

var errNameTaken = api.Errorf(api.CodeConflict, "Podman holds a half-made container of this sandbox's name.").
	Then("Try again. If it stays, find it with `podman ps --all --external`, and remove it.")

func nameTaken(err error) bool {
	model, ok := errors.AsType[*errorhandling.ErrorModel](err)
	return ok && (model.Because == define.ErrCtrExists.Error() || model.Because == "that name is already in use")
}

func (e *Engine) run(ctx context.Context, spec engine.Spec) error {
	found, err := e.inspect(ctx, spec.Name)
	if err != nil {
		return err
	}
	if found == nil {
		return e.createAndStart(ctx, spec)
	}
	retired, err := recreate.Retire(ctx, steps{e}, spec, recreate.Container{Image: found.Image, Labels: found.Config.Labels})
	if err != nil {
		return err
	}
	if retired {
		return e.createAndStart(ctx, spec)
	}
	if alive(found) {
		err = e.Resume(ctx, spec.Name)
	} else {
		err = e.explain(ctx, "start the container", e.start(ctx, spec.Name, found.Config.OpenStdin))
	}
	if err != nil {
		return err
	}
	return e.restoreCaps(ctx, found, spec.Caps)
}

func (e *Engine) start(ctx context.Context, name string, openStdin bool) error {
	return e.docker.StartGuest(ctx, name, openStdin, func() error { return containers.Start(e.with(ctx), name, nil) })
}

// inspect returns nil for a missing container.
func (e *Engine) inspect(ctx context.Context, name string) (*define.InspectContainerData, error) {
	found, err := containers.Inspect(e.with(ctx), name, nil)
	switch {
	case missing(err):
		return nil, nil
	case err != nil:
		return nil, e.explain(ctx, "look the container up", err)
	}
	return found, nil
}

func alive(found *define.InspectContainerData) bool {
	return found != nil && (found.State.Running || found.State.Paused)
}

// createAndStart falls back on another OCI runtime, since one may be installed
// and unable to work: crun, for one, refuses hybrid cgroups.
func (e *Engine) createAndStart(ctx context.Context, spec engine.Spec) error {
	facts, err := e.knownFacts(ctx)
	if err != nil {
		return err
	}
	if err := e.ensureVolumes(ctx, spec); err != nil {
		return e.explain(ctx, "create a volume", err)
	}
	if spec, err = recreate.Successor(ctx, steps{e}, spec); err != nil {
		return err
	}
	var first error
	for _, runtime := range e.runtimesToTry(facts.Host) {
		err := e.create(ctx, generate(spec, facts.Host), runtime)
		if nameTaken(err) {
			return errNameTaken
		}
		if err == nil {
			if err = e.start(ctx, spec.Name, true); err == nil {
				e.runtime.Store(&runtime)
				return nil
			}
			_ = e.removeContainer(ctx, spec.Name) // the start's error says more
		}
		first = cmp.Or(first, err)
	}
	return e.explain(ctx, "start a container", first)
}

// runtimesToTry names the default runtime as "".
func (e *Engine) runtimesToTry(host *define.HostInfo) []string {
	if proven := e.runtime.Load(); proven != nil {
		return []string{*proven}
	}
	runtimes := []string{""}
	for _, name := range ociRuntimes {
		if _, err := exec.LookPath(name); err == nil && e.withRuntime != nil && host.OCIRuntime != nil && name != host.OCIRuntime.Name {
			runtimes = append(runtimes, name)
		}
	}
	return runtimes
}

func (e *Engine) create(ctx context.Context, spec *specgen.SpecGenerator, runtime string) (err error) {
	if err := e.translateMounts(spec); err != nil {
		return err
	}
	if e.separateKernel.Load() {
		spec.Rlimits = nil // this computer's say nothing about that system's
	}
	connection := e.with(ctx)
	if runtime != "" {
		if connection, err = e.withRuntime(ctx, runtime); err != nil {
			return err
		}
	}
	return despiteRaces(nil, func(io.Reader) error {
		_, err := containers.CreateWithSpec(connection, spec, nil)
		return err
	})
}

func (e *Engine) ensureVolumes(ctx context.Context, spec engine.Spec) error {
	if !spec.Keep {
		return nil
	}
	for _, volume := range append([]engine.Volume{{Name: spec.Name, Labels: spec.Labels}}, spec.Volumes...) {
		exists, err := volumes.Exists(e.with(ctx), volume.Name, nil)
		if err == nil && !exists {
			_, err = volumes.Create(e.with(ctx), types.VolumeCreateOptions{Name: volume.Name, Labels: volume.Labels}, nil)
		}
		if err != nil {
			if made, _ := volumes.Exists(e.with(ctx), volume.Name, nil); !made { // as it is by another sandbox that starts just now
				return err
			}
		}
	}
	return nil
}

// Running reports whether the container runs or is paused.
func (e *Engine) Running(ctx context.Context, name string) (bool, error) {
	found, err := e.inspect(ctx, name)
	return alive(found), err
}

// Labelled lists the containers that have all these labels.
func (e *Engine) Labelled(ctx context.Context, labels map[string]string) (names []string, err error) {
	found, err := e.list(ctx, labels)
	for _, one := range found {
		names = append(names, one.Names...)
	}
	return names, e.explain(ctx, "list containers", err)
}

// Stop kills the container.
func (e *Engine) Stop(ctx context.Context, name string) error {
	defer e.removeMounters(ctx, name)()
	now := new(containers.StopOptions).WithTimeout(0)
	err := containers.Stop(e.with(ctx), name, now)
	if err != nil && !missing(err) && e.Resume(ctx, name) == nil { // Podman stops no paused container
		err = containers.Stop(e.with(ctx), name, now)
	}
	if err != nil && !missing(err) {
		// A guest that ends by itself at this moment makes the stop fail.
		if running, checkErr := e.Running(ctx, name); running || checkErr != nil {
			return e.explain(ctx, "stop the container", err)
		}
	}
	return nil
}

// Remove deletes the container, its home volume and its saved image.
func (e *Engine) Remove(ctx context.Context, name string) error {
	defer e.removeMounters(ctx, name)()
	if err := e.removeContainer(ctx, name); err != nil {
		return e.explain(ctx, "remove the container", err)
	}
	if err := recreate.Forget(ctx, steps{e}, name); err != nil {
		return err
	}
	return e.RemoveVolume(ctx, name)
}

func (e *Engine) removeContainer(ctx context.Context, name string) error {
	_, err := containers.Remove(e.with(ctx), name, new(containers.RemoveOptions).WithForce(true).WithTimeout(0))
	if missing(err) || hasStatus(err, http.StatusNotModified) {
		return nil
	}
	return err
}
