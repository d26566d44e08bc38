// Package cleanup lists what a data folder keeps in its engines and on disk, and cleans it away.
// It removes only what this data folder made or fetched, and forces nothing.
package cleanup

import (
	"context"
	"sync"

	"paddock/backend/api"
	"paddock/backend/engine/image"
	"paddock/backend/engine/launch"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/store"
)

// Sandbox is what one sandbox holds.
type Sandbox struct {
	ID, Name string
	State    api.SandboxState
	// Container is empty with host isolation. The names of its volumes start with it.
	Container, Endpoint, ImageID string
	// Folders are shared with it, and Copies are its private copies of some of them.
	Folders, Copies []string
	// Volumes are those that it shares with other sandboxes.
	Volumes []string
}

// Sandboxes is the owner of the sandboxes.
type Sandboxes interface {
	Holdings() []Sandbox
	CheckpointStore() *checkpoint.Store
	// CheckApplied fails if removing the sandbox would lose work.
	CheckApplied(name string) error
	Remove(name string, force bool) error
}

// Cleaner surveys and cleans one data folder.
type Cleaner struct {
	Engines   *Engines
	Sandboxes Sandboxes
	Images    *image.Manager
	Loader    *launch.Loader
	Store     *store.Store
	Setups    Setups

	cleaning  sync.Mutex // lets one removal run at a time
	described sync.Map   // of engine.Info, by engine
}

// item is a Stored with what it takes to decide on it and remove it. Its Kept is a reason that no cleaning lifts.
type item struct {
	api.Stored
	// users must go before it can.
	users []*item
	// wanted says why it stays when only what nothing uses is cleaned.
	wanted string
	// precious things cannot be made again.
	precious bool
	// borrowed is an image that this data folder uses and did not fetch.
	borrowed bool
	remove   func(ctx context.Context, force bool) error
}

// List describes all that the data folder keeps. The endpoint is one more engine to look in.
func (c *Cleaner) List(ctx context.Context, endpoint string) (api.Storage, error) {
	return c.list(ctx, endpoint, effort{meter: meter{}})
}

// ListUnmeasured is List without the sizes that take a walk of files.
func (c *Cleaner) ListUnmeasured(ctx context.Context, endpoint string) (api.Storage, error) {
	return c.list(ctx, endpoint, effort{hurried: true})
}

func (c *Cleaner) list(ctx context.Context, endpoint string, how effort) (api.Storage, error) {
	found, err := c.survey(ctx, endpoint, how)
	if err != nil {
		return api.Storage{}, err
	}
	list := api.Storage{Items: []api.Stored{}, Problems: found.problems}
	if found.unmeasured != nil {
		problem := *api.AsError(found.unmeasured)
		problem.Message = "Some sizes are too small. " + problem.Message
		list.Problems = append(list.Problems, problem)
	}
	for _, it := range found.items {
		list.Items = append(list.Items, it.keptFor(it.obstacle(nil)))
	}
	return list, nil
}

// Remove deletes one thing that nothing uses.
func (c *Cleaner) Remove(ctx context.Context, request api.RemoveStored) error {
	c.cleaning.Lock()
	defer c.cleaning.Unlock()
	found, err := c.survey(ctx, request.Endpoint, effort{})
	if err != nil {
		return err
	}
	for _, it := range found.items {
		if it.ID != request.ID {
			continue
		}
		if why := it.obstacle(nil); why != "" {
			return api.Errorf(api.CodeConflict, "%s is not removed. %s", it.Name, why).Then("See what uses it with `paddock storage`.")
		}
		return it.remove(context.WithoutCancel(ctx), request.Force)
	}
	return api.Errorf(api.CodeNotFound, "Paddock keeps nothing with the id %.80q.", request.ID).
		Then("It may be gone already. List what there is with `paddock storage`.")
}
