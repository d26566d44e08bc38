package docker

import (
	"context"

	"paddock/backend/engine"
	"paddock/backend/link"
)

// Locate finds the container's first process, its own layer and its home.
func (e *Engine) Locate(ctx context.Context, name string) (at engine.Location, err error) {
	found, err := e.inspect(ctx, name)
	if found == nil || e.facts.Load().inVM {
		return at, err
	}
	at.Root = found.GraphDriver.Data["UpperDir"]
	for _, mount := range found.Mounts {
		switch {
		case mount.Type == "volume" && mount.Destination == link.HomeDir:
			at.Home = mount.Source
		case mount.Type == "volume":
			at.Root = "" // part of it lies in the image's volumes
		}
	}
	if found.State != nil {
		at.First = found.State.Pid
	}
	return at, nil
}
