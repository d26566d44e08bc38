package diskcap

import (
	"cmp"
	"context"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/text/quantity"
)

// enforce counts, and then pauses or resumes the sandbox as that calls for.
func (w *Watch) enforce(routine bool, remove []string) (err error) {
	first := w.total.Own == nil
	recent, held, err := w.countHolding(routine, remove)
	if held {
		defer func() { err = cmp.Or(w.release(), err) }()
	}
	if err != nil {
		return api.Errorf(api.CodeUnavailable, "Paddock cannot measure its disk use: %v.", err).Then("Run `paddock doctor`.")
	}
	w.poll()
	t := &w.total
	if first {
		// A copy may be above the cap from the start, and none of it is the sandbox's doing.
		var copied int64
		for _, place := range w.site.Places {
			if place.Kind == api.DiskCopy {
				copied += t.Own[place.Inside]
			}
		}
		t.Allowed, recent = copied+w.margin(), max(0, recent-copied)
	}
	if t.Allowed = min(t.Allowed, t.Used+w.margin()); t.Allowed <= w.subject.Cap {
		t.Allowed = 0
	}
	w.grown += recent
	over := t.Used >= w.limit()
	switch {
	case w.paused == "" && w.disks.filledBy(recent, w.grown):
		return w.pause(DiskFull)
	case w.paused == "" && over:
		return w.pause(AtCap)
	case w.paused == "" && w.subject.Exposed():
		return w.pause(Unprotected)
	case w.paused == "" || w.paused == DiskFull && !w.disks.recovered():
		return nil
	case over:
		w.paused = AtCap
		return nil
	}
	return w.resume()
}

// Reconsider pauses or resumes the sandbox after the answer of Exposed has changed.
func (w *Watch) Reconsider() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer w.publish()
	switch {
	case w.ctx.Err() != nil:
		return nil
	case w.paused == "" && w.subject.Exposed():
		return w.pause(Unprotected)
	case w.paused == Unprotected:
		return w.resume()
	}
	return nil
}

// margin is what a sandbox above its cap may add, so that it can run the commands that free space.
func (w *Watch) margin() int64 { return min(32*quantity.MB, w.subject.Cap/8) }

func (w *Watch) allow() {
	if w.subject.Cap > 0 && w.total.Used >= w.subject.Cap {
		w.total.Allowed = w.total.Used + w.margin()
	}
}

func (w *Watch) setPaused(pause bool) error {
	// Never cut off halfway, as the engine would carry on regardless.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(w.ctx), time.Minute)
	defer cancel()
	return w.subject.Pause(ctx, pause)
}

func (w *Watch) pause(cause Cause) error {
	if err := w.setPaused(true); err != nil {
		return err
	}
	if w.paused = cause; cause == Unprotected {
		return nil
	}
	// Once more, for what it wrote until it stood still.
	_, _ = w.count(w.ctx, false, nil) // else the figure before holds
	w.poll()
	if w.total.Floors = nil; cause == DiskFull {
		for _, v := range w.disks.all {
			w.total.Floors = append(w.total.Floors, v.floor)
		}
	}
	w.save()
	return nil
}

func (w *Watch) resume() error {
	if w.subject.Exposed() {
		w.paused, w.total.Floors = Unprotected, nil
		return nil
	}
	if err := w.setPaused(false); err != nil {
		return err
	}
	w.paused, w.grown, w.total.Floors = "", 0, nil
	w.disks.makeRoom()
	w.save()
	return nil
}

// act runs what a person has asked for, between two steps.
func (w *Watch) act(do func() error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ctx.Err() != nil {
		return api.Errorf(api.CodeConflict, "The sandbox has stopped meanwhile.").Then("Start it, and try again.")
	}
	defer w.publish()
	if err := w.locate(); err != nil {
		return err
	}
	w.poll()
	return do()
}

// SetCap changes the cap, which pauses or resumes the sandbox at once.
func (w *Watch) SetCap(bytes int64) error {
	w.mu.Lock()
	if bytes != w.subject.Cap {
		w.subject.Cap, w.total.Allowed = bytes, 0
	}
	w.mu.Unlock()
	return w.act(func() error { return w.enforce(false, nil) })
}

// Resume lets a paused sandbox run although nothing was freed. It is paused again if it takes much more.
func (w *Watch) Resume() error {
	return w.act(func() error {
		if w.paused == "" {
			return nil
		}
		w.allow()
		return w.resume()
	})
}

// Report deletes the files that the sandbox has written at and below the paths, if any, and counts anew.
func (w *Watch) Report(remove []string) (report api.DiskReport, err error) {
	err = w.act(func() error {
		for _, path := range remove {
			if err := w.site.checkDeletable(path); err != nil {
				return err
			}
		}
		if len(remove) > 0 && !w.total.Container.visible() {
			return api.Errorf(api.CodeUnavailable, "This engine keeps the sandbox's files where Paddock cannot reach them.").
				Then("Stop the sandbox, start it, and delete them inside.")
		}
		if err := w.enforce(false, remove); err != nil {
			return err
		}
		report = api.DiskReport{
			Used: w.total.Used, Cap: w.subject.Cap, Free: w.disks.leastFree(), Paused: w.paused != "",
			Largest: append([]api.DiskItem{}, largest(slices.Clone(w.largest))...),
		}
		return nil
	})
	return report, err
}
