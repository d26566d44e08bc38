package engine

import (
	"context"

	"paddock/backend/api"
)

// ErrBehind is why a Sync fails while a sandbox's own disk, which may hold more than the service has, is out of reach.
var ErrBehind = api.Errorf(api.CodeUnavailable, "The sandbox's newest files are on its volume, which Paddock reaches only while it runs.").
	Then("Start it, or wait until it runs again.")

// Files is how a sandbox's files reach its guest: those of its Spec's Mounts.
type Files interface {
	// Plan returns the Spec that the engine runs.
	Plan(Spec) (Spec, error)
	// Sync returns once the service and the guest see the same files at a mount's Source, as of the call.
	// A thorough one also finds the changes that no watcher hears of.
	Sync(ctx context.Context, source string, thorough bool) error
}

// BindMounts is for an engine that sees this computer's files.
type BindMounts struct{}

// Plan leaves the mounts to the engine.
func (BindMounts) Plan(spec Spec) (Spec, error) { return spec, nil }

// Sync has nothing to do.
func (BindMounts) Sync(context.Context, string, bool) error { return nil }

// InPlace is for a guest on the computer itself, which has each file at its own path.
type InPlace struct{ BindMounts }

// Plan mounts nothing.
func (InPlace) Plan(spec Spec) (Spec, error) {
	spec.Mounts = nil
	return spec, nil
}
