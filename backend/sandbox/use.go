package sandbox

import (
	"context"
	"slices"
	"time"

	"paddock/backend/api"
)

// Use returns the link of a sandbox that takes commands, and waits for one that is starting or reconnecting.
// Unless it fails, the sandbox does not count as idle until release is called.
func (s *Sandbox) Use(ctx context.Context) (l *Link, release func(), err error) {
	release = s.Awake.Hold() // first, so that no stop for idleness falls between the look and the use
	if l, err = s.Look(ctx); err != nil {
		release()
		return nil, nil, err
	}
	s.used.Store(true)
	return l, release, nil
}

// Used reports whether there has been a Use since this service made or loaded it.
func (s *Sandbox) Used() bool { return s.used.Load() }

// Look is Use for what a window asks by itself, and so must not keep a sandbox awake.
func (s *Sandbox) Look(ctx context.Context) (*Link, error) {
	if err := s.AwaitSteady(ctx); err != nil {
		return nil, err
	}
	if s.Status().Removed {
		return nil, errNotFound(s.Name)
	}
	if err := s.each(func(feature Feature) error { return feature.Admit(ctx) }); err != nil {
		return nil, err
	}
	if err := s.AwaitSteady(ctx); err != nil { // a feature may have ended a pause
		return nil, err
	}
	switch status := s.Status(); {
	case status.Running():
		return status.Link, nil
	case status.Pause != nil:
		return nil, status.Pause.Reason
	case status.State == api.Unreachable:
		return nil, api.Errorf(api.CodeUnavailable, "The sandbox %s is unreachable. %s", s.Name, status.Reason)
	}
	return nil, api.Errorf(api.CodeConflict, "The sandbox %s is not running.", s.Name).Then("Start it with `paddock start %s`.", s.Name)
}

// AwaitSteady waits while the sandbox starts, reconnects or stops.
func (s *Sandbox) AwaitSteady(ctx context.Context) error {
	s.mu.Lock()
	unsteady := s.unsteady
	s.mu.Unlock()
	if unsteady == nil {
		return nil
	}
	select {
	case <-unsteady:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// holdCallers makes uses wait until the Supervisor has nothing left to do. The caller holds s.mu.
func (s *Sandbox) holdCallers() {
	if s.unsteady == nil {
		s.unsteady = make(chan struct{})
	}
}

// Pause is why a sandbox's processes stand still.
type Pause struct {
	Reason *api.Error
	// Resume is what a start does.
	Resume func() error
}

// SetPause is for the feature that has paused or, with nil, resumed the container. Commands that are under way wait on their link.
func (s *Sandbox) SetPause(pause *Pause) {
	s.update(func() {
		before := s.pause
		switch s.pause = pause; {
		case before == nil && pause != nil:
			close(s.pausing)
		case before != nil && pause == nil:
			s.pausing = make(chan struct{})
			if s.state == api.Paused {
				s.inDoubt, s.askAt = true, time.Time{}
			}
			// Keys and settings may have changed meanwhile.
			s.stale = true
			s.holdCallers()
			s.supervisor.wake()
		}
	})
}

// UntilPaused returns a context that ends, with the reason as its cause, when the sandbox is paused.
func (s *Sandbox) UntilPaused(ctx context.Context) (context.Context, func()) {
	s.mu.Lock()
	pausing := s.pausing
	s.mu.Unlock()
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		select {
		case <-pausing:
			if pause := s.Status().Pause; pause != nil {
				cancel(pause.Reason)
			}
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil) }
}

// HasCard reports whether a request of its waits for the person. A card that stays in an unattended sandbox holds up nothing.
func (s *Sandbox) HasCard() bool {
	if s.Record().Unattended {
		return false
	}
	return slices.ContainsFunc(s.Manager.Approvals.Waiting(), func(card api.Approval) bool { return card.Sandbox == s.Name })
}
