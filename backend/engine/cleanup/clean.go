package cleanup

import (
	"context"
	"errors"
	"slices"
	"time"

	"paddock/backend/api"
)

const patience = 30 * time.Minute

// Clean removes what the request reaches, or tells what that would be. It is never cut off halfway by its caller.
func (c *Cleaner) Clean(ctx context.Context, request api.Clean) (api.Cleaned, error) {
	if request.DryRun {
		return c.plan(ctx, request)
	}
	c.cleaning.Lock()
	defer c.cleaning.Unlock()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	if request.All {
		c.Images.Close()
	}
	total, sizes := api.Cleaned{Removed: []api.Stored{}}, meter{}
	// Removing one thing can free another, as a sandbox does its earlier images. So it ends with a look that finds nothing to do.
	for range 4 {
		found, err := c.survey(ctx, request.Endpoint, effort{meter: sizes})
		if err != nil {
			return total, err
		}
		last := sweep(found, request, func(it *item) error { return c.take(ctx, it, request) })
		progress := len(last.Removed) > 0
		last.Removed, last.Size = append(total.Removed, last.Removed...), total.Size+last.Size
		if total = last; !progress {
			c.forgetEmptyEngines(found)
			break
		}
	}
	return total, nil
}

func (c *Cleaner) plan(ctx context.Context, request api.Clean) (api.Cleaned, error) {
	found, err := c.survey(ctx, request.Endpoint, effort{meter: meter{}})
	if err != nil {
		return api.Cleaned{}, err
	}
	return sweep(found, request, func(it *item) error { return c.checkApplied(it, request) }), nil
}

func (c *Cleaner) checkApplied(it *item, request api.Clean) error {
	if it.Kind != api.StoredSandbox || request.Force {
		return nil
	}
	return c.Sandboxes.CheckApplied(it.Name)
}

func (c *Cleaner) take(ctx context.Context, it *item, request api.Clean) error {
	if !it.precious || request.Listed == nil || slices.Contains(request.Listed, it.ID) {
		return it.remove(ctx, request.Force)
	}
	if err := c.checkApplied(it, request); err != nil {
		return err
	}
	return api.Errorf(api.CodeConflict, "%s was not on the list that you agreed to, so it stays.", it.Name).
		Then("Clean again to see it listed.")
}

// forgetEmptyEngines spares later cleanings an engine that holds nothing, and that may be gone by then.
func (c *Cleaner) forgetEmptyEngines(s *survey) {
	for _, at := range s.sites {
		if len(s.sandboxes) == 0 && !slices.ContainsFunc(s.items, func(it *item) bool { return it.Engine == at.title && !it.borrowed }) {
			for _, endpoint := range at.endpoints {
				_ = c.Engines.note(endpoint, false) // else it is looked in once more
			}
		}
	}
}

// CleanOnQuit removes what the person has set to go, once the sandboxes have stopped.
// A sandbox that stays for its work is no failure.
func (c *Cleaner) CleanOnQuit() error {
	settings, err := c.Store.Settings()
	errs := []error{err}
	switch settings.CleanOnQuit {
	case api.CleanSandboxes:
		for _, sandbox := range c.Sandboxes.Holdings() {
			errs = append(errs, c.Sandboxes.Remove(sandbox.Name, false))
		}
	case api.CleanEverything:
		cleaned, err := c.Clean(context.Background(), api.Clean{All: true})
		errs = append(errs, err)
		for _, problem := range cleaned.Problems {
			errs = append(errs, &problem)
		}
	}
	return errors.Join(slices.DeleteFunc(errs, func(err error) bool { return api.HasCode(err, api.CodeUnapplied) })...)
}
