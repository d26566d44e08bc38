// Package idle stops a sandbox that nobody has used for a while.
package idle

import (
	"context"
	"log/slog"
	"time"

	"paddock/backend/sandbox"
	"paddock/backend/text/quantity"
)

// Feature is one sandbox's idle limit.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	// Busy are the uses that do not hold the sandbox's Clock.
	Busy []func() bool

	// What is being watched.
	link    *sandbox.Link
	limit   time.Duration
	unwatch context.CancelFunc
}

func limitOf(s *sandbox.Sandbox) time.Duration {
	return time.Duration(s.Record().IdleSeconds) * time.Second
}

// Apply starts the count anew for another link or another limit.
func (f *Feature) Apply(_ context.Context, l *sandbox.Link) error {
	limit := limitOf(f.Sandbox)
	if l == f.link && limit == f.limit {
		return nil
	}
	if f.unwatch != nil {
		f.unwatch()
	}
	if f.link, f.limit, f.unwatch = l, limit, nil; limit > 0 {
		var ctx context.Context
		ctx, f.unwatch = context.WithCancel(l.Context)
		go f.watch(ctx, l, limit)
	}
	return nil
}

func (f *Feature) watch(ctx context.Context, l *sandbox.Link, limit time.Duration) {
	s := f.Sandbox
	for s.Awake.Wait(ctx, limit, func() bool { return f.atWork(ctx, l) }) {
		_, err := s.Do(func(v *sandbox.Supervisor) error {
			// From here on a new caller waits, so one that holds the Clock by now is never cut off.
			v.HoldCallers()
			if ctx.Err() != nil || !s.Status().Running() || limitOf(s) != limit || s.Awake.Quiet() < limit {
				return nil
			}
			return v.Stop("It stopped after being idle for " + quantity.Time(limit) + ".")
		})
		if err != nil {
			slog.Warn("an idle sandbox was not stopped", "sandbox", s.Name, "error", err)
		}
	}
}

func (f *Feature) atWork(ctx context.Context, l *sandbox.Link) bool {
	for _, busy := range f.Busy {
		if busy() {
			return true
		}
	}
	return !f.Sandbox.Status().Running() || hasJob(ctx, l.Session)
}
