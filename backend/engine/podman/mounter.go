package podman

import (
	"context"
	"errors"
	"io"
	"strconv"

	"github.com/containers/podman/v5/libpod/define"
	"github.com/containers/podman/v5/pkg/bindings/containers"
	"github.com/containers/podman/v5/pkg/specgen"

	"paddock/backend/engine"
)

// Mounter starts a mounter for a running container. It is a container of its
// own, so that the sandbox gains no capability and none of its files run with one.
func (e *Engine) Mounter(ctx context.Context, spec engine.Spec) (io.ReadWriteCloser, error) {
	facts, err := e.knownFacts(ctx)
	if err != nil {
		return nil, err
	}
	target, err := containers.Inspect(e.with(ctx), spec.Name, nil)
	if err == nil && target.State.Pid == 0 {
		err = errors.New("the sandbox has stopped")
	}
	if err != nil {
		return nil, e.explain(ctx, engine.StartMounter, err)
	}
	// The runtime that runs the sandbox is known to work.
	var runtime string
	if e.withRuntime != nil && facts.Host.OCIRuntime != nil && target.OCIRuntime != facts.Host.OCIRuntime.Name {
		runtime = target.OCIRuntime
	}
	mounter := generateMounter(spec, target.State.Pid, facts.Host)
	if err := e.create(ctx, mounter, runtime); err != nil {
		return nil, e.explain(ctx, engine.StartMounter, err)
	}
	stream, err := e.docker.StartAttached(ctx, mounter.Name, func() error { return containers.Start(e.with(ctx), mounter.Name, nil) })
	if err != nil {
		_ = e.removeContainer(ctx, mounter.Name) // the start's error says more
	}
	return stream, e.explain(ctx, engine.StartMounter, err)
}

func generateMounter(spec engine.Spec, pid int, host *define.HostInfo) *specgen.SpecGenerator {
	s := generate(engine.MounterSpec(spec), host)
	s.Command = []string{"mount", strconv.Itoa(pid)}
	s.Stdin, s.Remove, s.ResourceLimits, s.Sysctl = new(true), new(true), nil, nil
	// It sees the sandbox, and the sandbox does not see it.
	s.PidNS, s.UserNS = specgen.Namespace{NSMode: specgen.Host}, specgen.Namespace{NSMode: specgen.Host}
	s.CapAdd = engine.MounterCapabilities
	s.ApparmorProfile = "unconfined" // the default forbids mounting
	return s
}

// removeMounters ends a container's mounters, and any that a killed service made and never started.
func (e *Engine) removeMounters(ctx context.Context, name string) {
	mounters, _ := e.Labelled(ctx, engine.MountersOf(name))
	for _, mounter := range mounters {
		_ = e.removeContainer(ctx, mounter) // it may be removing itself
	}
}
