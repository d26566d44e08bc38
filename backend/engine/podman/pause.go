package podman

import (
	"context"

	"github.com/containers/podman/v5/pkg/bindings/containers"

	"paddock/backend/engine/freeze"
)

func (e *Engine) pauser() freeze.Pauser {
	return freeze.Pauser{
		Look: e.pauseState, Explain: e.explain,
		Freeze: func(ctx context.Context, name string) error { return containers.Pause(e.with(ctx), name, nil) },
		Thaw:   func(ctx context.Context, name string) error { return containers.Unpause(e.with(ctx), name, nil) },
	}
}

func (e *Engine) pauseState(ctx context.Context, name string) (freeze.State, error) {
	found, err := e.inspect(ctx, name)
	if !alive(found) {
		return freeze.State{}, err
	}
	facts, err := e.knownFacts(ctx)
	state := freeze.State{Alive: true, Frozen: found.State.Paused}
	if err == nil && !hasCgroups(facts.Host) && !e.inVM.Load() {
		state.Unfreezable = found.State.Pid
	}
	return state, err
}
