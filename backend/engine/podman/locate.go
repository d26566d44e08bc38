package podman

import (
	"context"

	"paddock/backend/engine"
	"paddock/backend/link"
)

// Locate finds the container's first process, its own layer and its home.
func (e *Engine) Locate(ctx context.Context, name string) (at engine.Location, err error) {
	if _, err := e.knownFacts(ctx); err != nil || e.inVM.Load() {
		return at, err
	}
	found, err := e.inspect(ctx, name)
	if found == nil {
		return at, err
	}
	if found.GraphDriver != nil {
		at.Root = found.GraphDriver.Data["UpperDir"]
	}
	for _, mount := range found.Mounts {
		if mount.Type == "volume" && mount.Destination == link.HomeDir {
			at.Home = mount.Source
		}
	}
	if found.State != nil {
		at.First = found.State.Pid
	}
	return at, nil
}
