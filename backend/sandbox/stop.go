package sandbox

import (
	"cmp"
	"context"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/store"
)

// Stop ends a sandbox's processes and keeps its files. One that is stopped is no error, and a start that is under way is given up.
func (s *Sandbox) Stop() (api.Sandbox, error) {
	s.interruptStart()
	return s.Do(func(v *Supervisor) error { return v.Stop("") })
}

// Stop is Sandbox.Stop, with a sentence on why for a person who did not ask for it.
func (v *Supervisor) Stop(why string) error {
	if v.Status().State == api.Stopped {
		_, err := v.removeIfEphemeral()
		return err
	}
	v.HoldCallers()
	if err := v.halt(); err != nil {
		return err
	}
	return v.markEnded(why)
}

// Fail stops a sandbox that must not run on. It then shows that reason until its next start or stop.
func (v *Supervisor) Fail(cause error) error {
	if err := v.Stop(""); err != nil || v.Status().Removed {
		return err
	}
	return v.storeStopped("", cause)
}

// halt ends the link, and all that runs in a sandbox.
func (v *Supervisor) halt() error {
	ctx, cancel := context.WithTimeout(v.Context(), time.Minute)
	defer cancel()
	runner, err := v.Runner(ctx)
	if err != nil {
		return err
	}
	paused := v.Status().Pause != nil
	if l := v.takeLink(); l != nil {
		if !paused {
			grace, cancel := context.WithTimeout(ctx, 3*time.Second)
			_ = l.Call(grace, link.OpShutdown, nil, nil) // a courtesy; the engine has the last word
			cancel()
		}
		l.Close()
	}
	if err = runner.Stop(ctx, v.Container()); err != nil {
		v.doubt(0)
	}
	return err
}

// windUp runs once no process of the sandbox's is left.
func (v *Supervisor) windUp(ran bool) {
	v.update(func() { v.pending = pending{} })
	for _, feature := range v.features {
		feature.Stopped(ran)
	}
}

// markEnded follows the end of a sandbox's processes, whoever brought it about.
func (v *Supervisor) markEnded(why string) error {
	v.Note(func(r *store.Sandbox) { r.StopNote = cmp.Or(r.StopNote, why) })
	v.windUp(true)
	if begun, err := v.removeIfEphemeral(); begun {
		return err
	}
	return v.storeStopped("", nil)
}

// storeStopped shows the new state also if the disk is too full for it.
func (v *Supervisor) storeStopped(why string, failure error) error {
	v.Note(func(r *store.Sandbox) {
		r.Resumed = ""
		if r.Phase, r.Restarting, r.StopNote, r.Failure = store.Stopped, false, cmp.Or(why, r.StopNote), ""; failure != nil {
			r.Failure = api.AsError(failure).Error()
		}
	})
	err := v.Save(func(*store.Sandbox) {})
	v.ShowStopped()
	return err
}

// ShowStopped makes the state that of a record whose phase is stopped.
func (v *Supervisor) ShowStopped() {
	v.update(func() {
		if v.state, v.reason = api.Stopped, v.record.Failure; v.reason != "" {
			v.state = api.Failed
		}
	})
}
