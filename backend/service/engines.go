package service

import (
	"context"

	"paddock/backend/engine/choice"
	"paddock/backend/engine/docker"
	"paddock/backend/engine/podman"
	"paddock/backend/engine/podman/machine"
	"paddock/backend/store"
)

func newChooser(pool *podman.Pool, db *store.Store) *choice.Chooser {
	return &choice.Chooser{
		OpenPodman: pool.Open, HasPodman: podman.Present, Docker: docker.ThisComputer(), Chosen: db.ChosenEngine,
		OffersMachine: func(ctx context.Context) bool { return pool.Native && len(machine.ThisLinux().Lacks(ctx)) == 0 },
	}
}
