package docker

import (
	"context"
	"errors"
	"io"
	"strconv"
	"sync"

	"github.com/docker/docker/api/types/container"

	"paddock/backend/engine"
)

// Mounter starts a mounter for a running container. It is a container of its
// own, so that the sandbox gains no capability and none of its files run with one.
func (e *Engine) Mounter(ctx context.Context, spec engine.Spec) (io.ReadWriteCloser, error) {
	pid, err := e.FirstProcess(ctx, spec.Name)
	if err != nil {
		return nil, err
	}
	return e.startMounter(ctx, spec, "mount", strconv.Itoa(pid))
}

// EarlyMounter implements engine.Mounter.
func (e *Engine) EarlyMounter(ctx context.Context, spec engine.Spec) (io.ReadWriteCloser, error) {
	return e.startMounter(ctx, spec, "mount")
}

// FirstProcess implements engine.Mounter.
func (e *Engine) FirstProcess(ctx context.Context, name string) (int, error) {
	target, err := e.inspect(ctx, name)
	if err != nil {
		return 0, err
	}
	if !alive(target) {
		return 0, e.api.Explain(ctx, engine.StartMounter, errors.New("the sandbox has stopped"))
	}
	return target.State.Pid, nil
}

func (e *Engine) startMounter(ctx context.Context, spec engine.Spec, command ...string) (io.ReadWriteCloser, error) {
	mounter := engine.MounterSpec(spec)
	config, host := generate(mounter, nil, e.facts.Load())
	config.Cmd = command
	host.AutoRemove, host.Sysctls = true, nil
	// It sees the sandbox, and the sandbox does not see it.
	host.PidMode, host.CapAdd = "host", engine.MounterCapabilities
	host.SecurityOpt = append(host.SecurityOpt, "apparmor=unconfined") // the default forbids mounting
	if _, err := e.api.ContainerCreate(ctx, config, host, nil, nil, mounter.Name); err != nil {
		return nil, e.api.Explain(ctx, engine.StartMounter, err)
	}
	stream, err := e.api.StartAttached(ctx, mounter.Name, func() error {
		return e.api.ContainerStart(ctx, mounter.Name, container.StartOptions{})
	})
	if err != nil {
		_ = e.removeContainer(ctx, mounter.Name) // the start's error says more
	}
	return stream, e.api.Explain(ctx, engine.StartMounter, err)
}

// removeMounters begins to end a container's mounters, and any that a killed service made and never started.
func (e *Engine) removeMounters(ctx context.Context, name string) (wait func()) {
	var removal sync.WaitGroup
	removal.Go(func() {
		mounters, _ := e.Labelled(ctx, engine.MountersOf(name))
		for _, mounter := range mounters {
			_ = e.removeContainer(ctx, mounter) // it may be removing itself
		}
	})
	return removal.Wait
}
