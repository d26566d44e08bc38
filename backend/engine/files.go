package engine

import (
	"context"

	"paddock/backend/link"
)

// Files is how a sandbox's files reach its guest: those of its Spec's Mounts.
type Files interface {
	// Plan returns the Spec that the engine runs.
	Plan(Spec) (Spec, error)
	// Deliver sends over each new link what the engine could not put there, before anything else uses that link.
	Deliver(context.Context, *link.Session) error
}

// BindMounts is for an engine that sees this computer's files.
type BindMounts struct{}

// Plan leaves the mounts to the engine.
func (BindMounts) Plan(spec Spec) (Spec, error) { return spec, nil }

// Deliver has nothing left to send.
func (BindMounts) Deliver(context.Context, *link.Session) error { return nil }

// InPlace is for a guest on the computer itself, which has each file at its own path.
type InPlace struct{ BindMounts }

// Plan mounts nothing.
func (InPlace) Plan(spec Spec) (Spec, error) {
	spec.Mounts = nil
	return spec, nil
}
