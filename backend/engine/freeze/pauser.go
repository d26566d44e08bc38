// Package freeze pauses containers, also for a rootless engine that gives them no cgroup, and so has no freezer.
package freeze

import (
	"context"
	"errors"

	"paddock/backend/api"
	"paddock/backend/internal/suspend"
)

// State is what an engine knows of a container.
type State struct {
	Alive, Frozen bool
	// Unfreezable is its first process, if that runs on this computer with no cgroup to freeze.
	Unfreezable int
	// InVM is true if it has no such cgroup, and runs where this computer cannot signal it.
	InVM bool
}

// Pauser is an engine.Pauser that uses the engine's freezer where there is one, and else signals.
type Pauser struct {
	Look    func(ctx context.Context, name string) (State, error)
	Freeze  func(ctx context.Context, name string) error
	Thaw    func(ctx context.Context, name string) error
	Explain func(ctx context.Context, action string, err error) error

	// These serve where State.InVM can be true. Signal reaches only the first process.
	Signal   func(ctx context.Context, name, signal string) error
	RunGuest func(ctx context.Context, name string, args ...string) (string, error)
}

// Pause stops all processes of the container.
func (p Pauser) Pause(ctx context.Context, name string) error {
	state, err := p.Look(ctx, name)
	switch {
	case err != nil || state.Frozen:
		return err
	case !state.Alive:
		return api.Errorf(api.CodeConflict, "A container that does not run cannot be paused.").Then("Start it first.")
	case state.InVM:
		err = p.stopInside(ctx, name)
	case suspend.IsContainer(state.Unfreezable):
		err = suspend.Stop(ctx, state.Unfreezable)
	default:
		err = p.Freeze(ctx, name)
	}
	return p.Explain(ctx, "pause the container", err)
}

// Resume lets a paused container go on.
func (p Pauser) Resume(ctx context.Context, name string) error {
	state, err := p.Look(ctx, name)
	switch {
	case err != nil:
		return err
	case state.Frozen:
		err = p.Thaw(ctx, name)
	case state.InVM:
		if _, err = p.inside(ctx, name, suspend.ResumeAll); err != nil {
			_ = p.Signal(ctx, name, "CONT") // so that it can at least be stopped
		}
	case suspend.Stopped(state.Unfreezable):
		err = suspend.Resume(state.Unfreezable)
	}
	return p.Explain(ctx, "resume the container", err)
}

// Paused reports whether the container is paused.
func (p Pauser) Paused(ctx context.Context, name string) (bool, error) {
	state, err := p.Look(ctx, name)
	if state.InVM && err == nil {
		// A container that takes no exec, or whose guest is too old to answer, was never paused in this way.
		paused, _ := p.inside(ctx, name, suspend.Ask)
		return paused, ctx.Err()
	}
	return state.Frozen || suspend.Stopped(state.Unfreezable), err
}

// stopInside leaves the container running if it fails.
func (p Pauser) stopInside(ctx context.Context, name string) error {
	if err := p.Signal(ctx, name, "STOP"); err != nil {
		return err
	}
	paused, err := p.inside(ctx, name, suspend.StopRest)
	if err == nil && !paused {
		err = errors.New("something inside has woken it")
	}
	if err != nil {
		return errors.Join(err, p.Resume(ctx, name))
	}
	return nil
}

func (p Pauser) inside(ctx context.Context, name, action string) (paused bool, err error) {
	said, err := p.RunGuest(ctx, name, suspend.Command, action)
	if err == nil && said != "true" && said != "false" {
		err = errors.New("the helper inside has ended early")
	}
	return said == "true", err
}
