package setup

import (
	"context"
	"slices"

	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/engine"
)

// offerMachine lets a person on Linux choose a Podman machine. Nothing but their yes chooses it.
func offerMachine(ctx context.Context, c *session.Session, asks bool) error {
	engines, err := c.Engines(ctx)
	if err != nil {
		return err
	}
	state, err := c.State(ctx)
	if err != nil {
		return err
	}
	wanted, err := wantsMachine(ctx, c, engines, asks && !state.Settings.SetUp)
	if wanted {
		_, err = c.ChooseEngine(ctx, engine.Machine)
	}
	return err
}

func wantsMachine(ctx context.Context, c *session.Session, engines api.Engines, asks bool) (bool, error) {
	named := !engine.IsDefault(c.Endpoint())
	if named || engines.Chosen != "" || !slices.Contains(engines.Present, engine.Machine) {
		return false, nil
	}
	c.Out.Note("Sandboxes share the computer's kernel, unless they run in a Podman machine. That is a virtual machine:\n" +
		"it downloads about 1 GB, may take half of the memory, and makes shared folders slower.")
	if !asks {
		c.Out.Note("To use one, run `paddock engine machine` and then `paddock setup`.")
		return false, nil
	}
	return c.In.ConfirmRisk(ctx, "Run new sandboxes in a Podman machine?")
}
