package podman

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"os/exec"

	"github.com/containers/podman/v5/libpod/define"
	"github.com/containers/podman/v5/pkg/bindings/containers"
	"github.com/containers/podman/v5/pkg/bindings/volumes"
	"github.com/containers/podman/v5/pkg/domain/entities/types"
	"github.com/containers/podman/v5/pkg/specgen"
	dockertypes "github.com/docker/docker/api/types"
	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/pkg/stdcopy"

	"paddock/backend/engine"
	"paddock/backend/link"
)

// Run starts the container, creating it if there is none.
func (e *Engine) Run(ctx context.Context, spec engine.Spec) error {
	err := containers.Start(e.with(ctx), spec.Name, nil)
	if missing(err) {
		return e.createAndStart(ctx, spec)
	}
	return e.explain(ctx, "start the container", err)
}

// createAndStart falls back on another OCI runtime, since one may be installed
// and unable to work: crun, for one, refuses hybrid cgroups.
func (e *Engine) createAndStart(ctx context.Context, spec engine.Spec) error {
	facts, err := e.knownFacts(ctx)
	if err != nil {
		return err
	}
	if err := e.ensureHome(ctx, spec); err != nil {
		return e.explain(ctx, "create the home volume", err)
	}
	var first error
	for _, runtime := range e.runtimesToTry(facts.Host) {
		err := e.create(ctx, generate(spec, facts.Host), runtime)
		if err == nil {
			if err = containers.Start(e.with(ctx), spec.Name, nil); err == nil {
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
	connection := e.with(ctx)
	if runtime != "" {
		if connection, err = e.withRuntime(ctx, runtime); err != nil {
			return err
		}
	}
	_, err = containers.CreateWithSpec(connection, spec, nil)
	return err
}

func (e *Engine) ensureHome(ctx context.Context, spec engine.Spec) error {
	if !spec.KeepHome {
		return nil
	}
	exists, err := volumes.Exists(e.with(ctx), spec.Name, nil)
	if err == nil && !exists {
		_, err = volumes.Create(e.with(ctx), types.VolumeCreateOptions{Name: spec.Name, Labels: spec.Labels}, nil)
	}
	return err
}

// Running reports whether the container runs.
func (e *Engine) Running(ctx context.Context, name string) (bool, error) {
	found, err := containers.List(e.with(ctx), new(containers.ListOptions).WithFilters(map[string][]string{"name": {"^" + name + "$"}}))
	return len(found) > 0, e.explain(ctx, "look the container up", err)
}

// Labelled lists the containers that have all these labels.
func (e *Engine) Labelled(ctx context.Context, labels map[string]string) ([]string, error) {
	var filter, names []string
	for key, value := range labels {
		filter = append(filter, key+"="+value)
	}
	found, err := containers.List(e.with(ctx), new(containers.ListOptions).WithAll(true).WithFilters(map[string][]string{"label": filter}))
	for _, one := range found {
		names = append(names, one.Names...)
	}
	return names, e.explain(ctx, "list containers", err)
}

// Stop kills the container.
func (e *Engine) Stop(ctx context.Context, name string) error {
	err := containers.Stop(e.with(ctx), name, new(containers.StopOptions).WithTimeout(0))
	if err != nil && !missing(err) {
		// A guest that ends by itself at this moment makes the stop fail.
		if running, checkErr := e.Running(ctx, name); running || checkErr != nil {
			return e.explain(ctx, "stop the container", err)
		}
	}
	return nil
}

// Remove deletes the container and its home volume.
func (e *Engine) Remove(ctx context.Context, name string) error {
	if err := e.removeContainer(ctx, name); err != nil {
		return e.explain(ctx, "remove the container", err)
	}
	if err := volumes.Remove(e.with(ctx), name, nil); !missing(err) {
		return e.explain(ctx, "remove the home volume", err)
	}
	return nil
}

func (e *Engine) removeContainer(ctx context.Context, name string) error {
	_, err := containers.Remove(e.with(ctx), name, new(containers.RemoveOptions).WithForce(true).WithTimeout(0))
	if missing(err) || hasStatus(err, http.StatusNotModified) {
		return nil
	}
	return err
}

// Dial reaches the guest through the standard input and output of one exec.
func (e *Engine) Dial(ctx context.Context, name string) (io.ReadWriteCloser, error) {
	created, err := e.docker.ContainerExecCreate(ctx, name, container.ExecOptions{
		Cmd: []string{link.GuestPath, "bridge"}, User: "0:0", AttachStdin: true, AttachStdout: true, AttachStderr: true,
	})
	if err != nil {
		return nil, e.explain(ctx, "reach into the container", err)
	}
	attached, err := e.docker.ContainerExecAttach(ctx, created.ID, container.ExecAttachOptions{})
	if err != nil {
		return nil, e.explain(ctx, "reach into the container", err)
	}
	output, demultiplexed := io.Pipe()
	go func() {
		_, err := stdcopy.StdCopy(demultiplexed, io.Discard, attached.Reader)
		demultiplexed.CloseWithError(err)
	}()
	return bridge{output, attached}, nil
}

type bridge struct {
	*io.PipeReader
	attached dockertypes.HijackedResponse
}

func (b bridge) Write(data []byte) (int, error) { return b.attached.Conn.Write(data) }

func (b bridge) Close() error {
	b.attached.Close()
	return b.PipeReader.Close()
}
