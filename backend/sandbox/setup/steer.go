package setup

import (
	"context"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

func (f *Feature) errRunning() error {
	return api.Errorf(api.CodeConflict, "The set-up of %s is still running.", f.Sandbox.Name).
		Then("Wait for it, or end it with `paddock project-setup cancel %s`.", f.Sandbox.Name)
}

func (f *Feature) errNone() error {
	return api.Errorf(api.CodeNotFound, "The sandbox %s has no set-up command.", f.Sandbox.Name).
		Then("Give it one with `paddock set %s --setup COMMAND`.", f.Sandbox.Name)
}

// Output returns what the set-up has printed after a position.
func (f *Feature) Output(from int64) (api.SetupLog, error) {
	setup := f.current()
	if setup.Command == "" {
		return api.SetupLog{}, f.errNone()
	}
	return f.log().Read(setup, from), nil
}

// Steer retries, cancels or skips the set-up.
func (f *Feature) Steer(action api.SetupAction) (api.Sandbox, error) {
	s := f.Sandbox
	return s.Do(func(*sandbox.Supervisor) error {
		switch status, setup := s.Status(), f.current(); {
		case setup.Command == "":
			return f.errNone()
		case action == api.SkipSetup:
			return s.Save(func(r *store.Sandbox) { r.Setup.HoldsAgent, r.Setup.Skipped = false, setup.State != api.SetupDone })
		case status.Pause != nil:
			return status.Pause.Reason
		case action == api.CancelSetup:
			return f.cancel(status)
		case setup.State == api.SetupRunning:
			return f.errRunning()
		default:
			return f.retry(status)
		}
	})
}

func (f *Feature) retry(status sandbox.Status) error {
	next, err := requeued(status.Record.Setup.Command, status)
	if err == nil {
		err = f.Sandbox.Save(func(r *store.Sandbox) { r.Setup = next })
	}
	if err != nil {
		return err
	}
	if reused := status.Record.Setup.Reused; reused != nil { // so the next task does not get it either
		f.Cache.Forget(reused.ID)
	}
	if f.log().Discard(); !status.Running() {
		f.Sandbox.MarkStale()
		return nil
	}
	return f.Apply(f.Sandbox.Context(), status.Link)
}

func (f *Feature) cancel(status sandbox.Status) error {
	switch setup := status.Record.Setup; {
	case !setup.Pending():
		return nil
	case setup.State == api.SetupWaiting:
	case status.Link == nil:
		return link.ErrBroken
	default:
		ctx, cancel := context.WithTimeout(f.Sandbox.Context(), time.Minute)
		defer cancel()
		if err := status.Link.Call(ctx, link.OpKillSetup, setup.Run, nil); err != nil && !api.HasCode(err, api.CodeNotFound) {
			return err
		}
	}
	return f.finish(nil, "It was cancelled.")
}
