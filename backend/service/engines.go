package service

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/choice"
	"paddock/backend/engine/docker"
	"paddock/backend/engine/kubernetes"
	"paddock/backend/engine/podman"
	"paddock/backend/engine/podman/machine"
	"paddock/backend/home"
	"paddock/backend/sandbox"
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

// useCluster makes its own namespace the one engine of a service that runs in a pod. Anywhere else it returns nil.
func useCluster(h home.Home, chooser *choice.Chooser, db *store.Store) (*sandbox.Driver, error) {
	cluster, err := kubernetes.InCluster(h.Data)
	if cluster == nil || err != nil {
		return nil, err
	}
	chooser.Cluster = cluster
	return &sandbox.Driver{Abilities: kubernetes.Abilities, Files: cluster}, db.Set(store.KeyBaseImage, cluster.BaseImage())
}
