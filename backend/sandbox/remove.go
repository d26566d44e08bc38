package sandbox

import (
	"context"
	"os"

	"paddock/backend/api"
	"paddock/backend/store"
)

// Remove deletes a sandbox with its home. Shared folders stay. A create or a start that is under way is given up.
// Unless forced, it refuses while that would lose work, and while its engine is away.
func (s *Sandbox) Remove(force bool) error {
	s.interruptStart()
	err := s.send(context.Background(), func(v *Supervisor) error { return v.remove(force) })
	if s.Status().Removed {
		return nil
	}
	return err
}

func (v *Supervisor) remove(force bool) (err error) {
	if !force {
		err = v.stopAndCheck()
	}
	if err == nil {
		err = v.discard()
	}
	switch {
	case !api.HasCode(err, api.CodeNoEngine):
		return err
	case !force:
		return api.AsError(err).Then("%s Or add --force, and Paddock removes the container when the engine is back.", api.AsError(err).Next)
	}
	return v.abandon()
}

// CheckRemove fails as Remove would while the sandbox holds work. With mayGain, only a look at it when it is stopped is final.
func (s *Sandbox) CheckRemove() (mayGain bool, err error) {
	err = s.each(func(feature Feature) error {
		gains, err := feature.CheckRemove(s.Context())
		mayGain = mayGain || gains
		return err
	})
	return mayGain, err
}

// stopAndCheck looks twice: the first look spares a sandbox that would stay anyway from being stopped.
func (v *Supervisor) stopAndCheck() error {
	phase := v.Record().Phase
	if phase == store.Removing {
		return nil // what is left of it is no one's work
	}
	_ = v.WakeEngine(v.Context()) // what follows tells if the engine is still away
	if mayGain, err := v.CheckRemove(); err != nil || !mayGain || phase != store.Started {
		return err
	}
	v.HoldCallers()
	if err := v.halt(); err != nil {
		return err
	}
	v.windUp(true)
	_ = v.storeStopped("", nil) // a full disk must not keep it from being removed
	_, work := v.CheckRemove()
	if work == nil {
		return nil
	}
	_ = v.storeStopped("It was stopped to be removed, and stays for work that was saved at the last moment.", nil)
	refusal := *api.AsError(work)
	refusal.Message += " That was saved as the removal began, so the sandbox is now stopped."
	return refusal.Then("%s `paddock start %s` starts it again.", refusal.Next, v.Name)
}

// discard deletes all that belongs to a sandbox. The record goes last, so that the next service finishes the job if this one cannot.
func (v *Supervisor) discard() error {
	ctx, cancel := context.WithTimeout(v.Context(), engineTimeout)
	defer cancel()
	runner, err := v.Runner(ctx)
	if err != nil {
		return err
	}
	if err := v.markRemoving(); err != nil {
		return err
	}
	v.disconnect()
	if err := runner.Remove(ctx, v.Container()); err != nil {
		v.setState(api.Failed, err)
		return err
	}
	return v.forget(ctx)
}

// abandon is discard with no engine: the container goes when that is back.
func (v *Supervisor) abandon() error {
	if err := v.Manager.leftovers.add(v.Record(), 0); err != nil {
		return err
	}
	if err := v.markRemoving(); err != nil {
		return err
	}
	v.disconnect()
	return v.forget(v.Context())
}

// markRemoving lets a removal go on that a full disk keeps from being stored, since it is what makes room.
func (v *Supervisor) markRemoving() error {
	mark := func(r *store.Sandbox) { r.Phase = store.Removing }
	if err := v.Save(mark); !store.DiskFull(err) {
		return err
	}
	v.Note(mark)
	return nil
}

// forget deletes what the service keeps of a sandbox.
func (v *Supervisor) forget(ctx context.Context) error {
	// Backwards, since a feature may rest on those before it.
	for i := len(v.features) - 1; i >= 0; i-- {
		if err := v.features[i].Removed(ctx); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(v.Dir()); err != nil {
		return err
	}
	v.saving.Lock() // or a late save would bring the record back
	defer v.saving.Unlock()
	if err := v.Manager.Store.DeleteSandbox(v.Name); err != nil {
		return err
	}
	v.Manager.Approvals.Forget(v.Name)
	v.Manager.drop(v.Sandbox)
	return nil
}
