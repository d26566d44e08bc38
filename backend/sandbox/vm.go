package sandbox

import (
	"context"
	"errors"
	"io"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/podman/machine"
	"paddock/backend/folder/share"
	"paddock/backend/store"
)

// wake starts the Podman machine if that is a sandbox's engine, and it is off.
// Only what the person asks for does that: looking at a sandbox never does.
func (m *Manager) wake(ctx context.Context, record store.Sandbox) error {
	if m.parts.VM == nil || record.Isolation == api.Host {
		return nil
	}
	if _, err := m.parts.Open(ctx, record.Endpoint); !errors.Is(err, machine.ErrStopped) {
		return nil // the caller meets any other error itself
	}
	return m.parts.VM.Start(context.WithoutCancel(ctx), io.Discard)
}

// engineFor wakes the engine that is to mount these folders, and refuses one that its machine cannot see.
func (m *Manager) engineFor(ctx context.Context, record store.Sandbox, folders []api.Folder) (engine.Engine, engine.Info, error) {
	if err := m.wake(ctx, record); err != nil {
		return nil, engine.Info{}, err
	}
	eng, info, err := m.engine(ctx, record.Endpoint)
	viewer, limited := eng.(interface{ Sees(path string) error })
	for _, folder := range folders {
		// A folder that does not exist is refused elsewhere, in better words.
		if path, missing := share.Locate(folder.Path); err == nil && limited && missing == nil && folder.Mode != api.Copy {
			err = viewer.Sees(path)
		}
	}
	return eng, info, err
}

// asleepIfOff takes an Opener's result, and stands in for a Podman machine that is off.
func asleepIfOff(eng engine.Engine, err error) (engine.Runner, error) {
	if errors.Is(err, machine.ErrStopped) {
		return asleep{}, nil
	}
	return eng, err
}

// asleep is an engine in which nothing runs, so that its sandboxes read stopped and not unreachable.
type asleep struct{}

func (asleep) Running(context.Context, string) (bool, error) { return false, nil }
func (asleep) Stop(context.Context, string) error            { return nil }
func (asleep) Run(context.Context, engine.Spec) error        { return machine.ErrStopped }
func (asleep) Remove(context.Context, string) error          { return machine.ErrStopped }
func (asleep) Dial(context.Context, string) (io.ReadWriteCloser, error) {
	return nil, machine.ErrStopped
}
