package service

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/choice"
	"paddock/backend/engine/docker"
	"paddock/backend/engine/podman"
	"paddock/backend/engine/podman/machine"
	"paddock/backend/store"
)

func newChooser(pool *podman.Pool, db *store.Store) *choice.Chooser {
	return &choice.Chooser{
		OpenPodman: pool.Open, HasPodman: podman.Present, Docker: docker.ThisComputer(),
		Chosen: func() (api.Engine, error) {
			chosen, err := db.ChosenEngine()
			if chosen == engine.Machine && !pool.Native {
				chosen = engine.Podman // there they are one
			}
			return chosen, err
		},
		OffersMachine: func(ctx context.Context) bool { return pool.Native && len(machine.ThisLinux().Lacks(ctx)) == 0 },
	}
}
