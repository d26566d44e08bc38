package podman

import (
	"context"

	"github.com/containers/podman/v5/libpod/define"
	"github.com/containers/podman/v5/pkg/bindings/containers"

	"paddock/backend/engine/freeze"
)

func (e *Engine) pauser() freeze.Pauser {
	return freeze.Pauser{
		Look: e.pauseState, Explain: e.explain,
		Freeze: func(ctx context.Context, name string) error { return containers.Pause(e.with(ctx), name, nil) },
		Thaw:   func(ctx context.Context, name string) error { return containers.Unpause(e.with(ctx), name, nil) },
		Signal: func(ctx context.Context, name, signal string) error {
			return containers.Kill(e.with(ctx), name, new(containers.KillOptions).WithSignal(signal))
		},
		RunGuest: e.docker.RunGuest,
	}
}

func (e *Engine) pauseState(ctx context.Context, name string) (freeze.State, error) {
	found, err := e.inspect(ctx, name)
	if !alive(found) {
		return freeze.State{}, err
	}
	facts, err := e.knownFacts(ctx)
	state := freeze.State{Alive: true, Frozen: found.State.Paused}
	if err == nil && !hasFreezer(facts.Host) {
		if state.InVM = e.inVM.Load(); !state.InVM {
			state.Unfreezable = found.State.Pid
		}
	}
	return state, err
}

// hasFreezer is also false for a rootless Podman that does not ask systemd for cgroups, as in WSL: it names none for a container.
func hasFreezer(host *define.HostInfo) bool {
	return hasCgroups(host) && (!host.Security.Rootless || host.CgroupManager == "systemd")
}
