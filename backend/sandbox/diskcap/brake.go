package diskcap

import (
	"time"
)

// After a hold for which the sandbox gave no cause, it is not held for this many times as long.
const holdCostRatio = 20

// periodFor is how long that much room lasts the fastest writer. It is a whole number of beats, so that watches wake together.
func periodFor(room int64) time.Duration {
	period := time.Duration(min(1, float64(room)/fastestWriter) * float64(time.Second))
	if period >= beat {
		return period.Truncate(beat)
	}
	return max(shortestPeriod, period.Truncate(shortestPeriod))
}

// capRoom is what is left below the cap, if all that the disks have lost since the last count is the sandbox's.
func (w *Watch) capRoom() int64 { return w.limit() - w.total.Used - w.taken }

// mayHold is false where nothing shows whether the sandbox is at work, and the engine's count takes long.
func (w *Watch) mayHold() bool {
	return w.paused == "" && w.subject.Cap > 0 && time.Now().After(w.unheldUntil) && w.total.Container.visible()
}

// countHolding is count, but a sandbox that may have reached its cap stands still for it: it could write gigabytes meanwhile.
// If held, the caller must pause or release it.
func (w *Watch) countHolding(routine bool, remove []string) (recent int64, held bool, err error) {
	if !w.mayHold() {
		recent, err = w.count(w.ctx, routine, remove)
		return recent, false, err
	}
	room := w.limit() - w.total.Used
	if w.awake && w.taken > 0 && w.capRoom() <= 0 {
		held = w.setPaused(true) == nil // else the count finds out why
	} else {
		stop := w.holdAfter(w.capRoom())
		recent, err = w.count(w.ctx, routine, remove)
		if held, remove = stop(), nil; !held || err != nil {
			return recent, held, err
		}
	}
	began := time.Now()
	more, err := w.count(w.ctx, false, remove)
	if w.limit()-w.total.Used > room/2 { // others took the space
		w.unheldUntil = time.Now().Add(holdCostRatio * time.Since(began))
	}
	return recent + more, held, err
}

// holdAfter watches the free space during a count, and holds the sandbox once that much is taken.
func (w *Watch) holdAfter(room int64) (stop func() (held bool)) {
	own, done, held := w.disks.clone(), make(chan struct{}), make(chan bool, 1)
	go func() {
		defer close(held)
		for {
			select {
			case <-done:
				return
			case <-time.After(periodFor(room)):
			}
			taken, _ := own.poll()
			if room -= taken; taken > 0 && room <= 0 {
				held <- w.setPaused(true) == nil
				return
			}
		}
	}()
	return func() bool {
		close(done)
		return <-held
	}
}

// release ends a hold that has led to no pause. If that fails it counts as one, which a later step ends.
func (w *Watch) release() error {
	if w.paused != "" {
		return nil
	}
	err := w.setPaused(false)
	if err != nil {
		w.paused = AtCap
	}
	return err
}
