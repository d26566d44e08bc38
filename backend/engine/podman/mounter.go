package podman

import (
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"
	"sync"

	"github.com/containers/podman/v5/libpod/define"
	"github.com/containers/podman/v5/pkg/bindings/containers"
	"github.com/containers/podman/v5/pkg/specgen"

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
	target, err := containers.Inspect(e.with(ctx), name, nil)
	if err == nil && target.State.Pid == 0 {
		err = errors.New("the sandbox has stopped")
	}
	if err != nil {
		return 0, e.explain(ctx, engine.StartMounter, err)
	}
	return target.State.Pid, nil
}

func (e *Engine) startMounter(ctx context.Context, spec engine.Spec, command ...string) (io.ReadWriteCloser, error) {
	facts, err := e.knownFacts(ctx)
	if err != nil {
		return nil, err
	}
	var first error
	for _, runtime := range e.runtimesBeside(ctx, spec.Name, facts.Host) {
		mounter := generateMounter(spec, command, facts.Host)
		err := e.create(ctx, mounter, runtime)
		if err == nil {
			var stream io.ReadWriteCloser
			stream, err = e.docker.StartAttached(ctx, mounter.Name, func() error { return containers.Start(e.with(ctx), mounter.Name, nil) })
			if err == nil {
				return stream, nil
			}
			_ = e.removeContainer(ctx, mounter.Name) // the start's error says more
		}
		first = cmp.Or(first, err)
	}
	return nil, e.explain(ctx, engine.StartMounter, first)
}

// runtimesBeside is runtimesToTry, but knows that the runtime of a sandbox's container has worked.
func (e *Engine) runtimesBeside(ctx context.Context, sandbox string, host *define.HostInfo) []string {
	runtimes := e.runtimesToTry(host)
	if len(runtimes) == 1 {
		return runtimes
	}
	if found, _ := e.inspect(ctx, sandbox); found != nil && found.OCIRuntime != host.OCIRuntime.Name {
		return []string{found.OCIRuntime}
	}
	return runtimes
}

func generateMounter(spec engine.Spec, command []string, host *define.HostInfo) *specgen.SpecGenerator {
	s := generate(engine.MounterSpec(spec), host)
	s.Command, s.Remove, s.ResourceLimits, s.Sysctl = command, new(true), nil, nil
	// It sees the sandbox, and the sandbox does not see it.
	s.PidNS, s.UserNS = specgen.Namespace{NSMode: specgen.Host}, specgen.Namespace{NSMode: specgen.Host}
	s.CapAdd = engine.MounterCapabilities
	s.ApparmorProfile = "unconfined" // the default forbids mounting
	return s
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
