package software

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"paddock/backend/api"
	"paddock/backend/engine/image"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

// The add-ons, by their ids in assets/addons.
const (
	DockerAddOn  = "docker"
	BrowserAddOn = "browser"
)

// wantedAddOns lists what a sandbox's switches need on top of its image.
func wantedAddOns(record store.Sandbox) (ids []string) {
	if record.Containers {
		ids = append(ids, DockerAddOn)
	}
	if record.Browser {
		ids = append(ids, BrowserAddOn)
	}
	return ids
}

// AddOns installs them in a sandbox's own files: another image would cost it what was installed in it.
type AddOns struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	Images  *image.Manager

	failure atomic.Pointer[error]
}

// Linked installs, at a start, those that were switched on while the sandbox was stopped. It runs without one that fails.
func (a *AddOns) Linked(ctx context.Context, l *sandbox.Link) error {
	if l.NewGuest {
		a.failure.Store(new(a.install(ctx, wantedAddOns(a.Sandbox.Record())...)))
	}
	return nil
}

// Failure is why one was not installed at the last attempt.
func (a *AddOns) Failure() error {
	if failure := a.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// Want has a change install one in a running sandbox. That comes first, so that a failure stores nothing and ends no program,
// unless it may need the network or the variables that the change brings.
func (a *AddOns) Want(c *sandbox.Change, id string) {
	c.At(sandbox.Trial, func(ctx context.Context) error {
		before, wanted := c.Before.Record, c.Wanted
		needsChange := (wanted.NetMode() != before.NetMode() || !maps.Equal(wanted.Env, before.Env)) && wanted.NetMode() != api.NetNone
		if needsChange || wanted.ImageID != before.ImageID {
			return nil
		}
		return a.install(ctx, id)
	})
	c.At(sandbox.Applied, func(ctx context.Context) error {
		a.failure.Store(new(a.install(ctx, id)))
		return nil
	})
}

func (a *AddOns) install(ctx context.Context, ids ...string) error {
	s := a.Sandbox
	for _, id := range ids {
		switch status := s.Status(); {
		case slices.Contains(status.Record.AddOns, id):
			continue
		case status.Link == nil:
			return link.ErrBroken
		case status.Record.NetMode() == api.NetNone:
			return api.Errorf(api.CodeConflict, "That needs packages, and %s has no network.", s.Name).
				Then("Give it one for now, with `paddock set %s --net ask`, and try again.", s.Name)
		default:
			if err := a.Images.InstallAddOnIn(ctx, id, s.Name, status.Link.Session); err != nil {
				return err
			}
		}
		if err := s.Save(func(r *store.Sandbox) { r.AddOns = append(slices.Clip(r.AddOns), id) }); err != nil {
			return err
		}
	}
	return nil
}
