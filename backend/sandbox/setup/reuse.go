package setup

import (
	"log/slog"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

// Cache keeps what set-ups have made, for other sandboxes.
type Cache interface {
	// Claim is true once at most, for the first run in a sandbox that can use the cache.
	Claim() bool
	// Choose says how that run goes. It may wait for another sandbox's while wanted is true, and then tells of that.
	Choose(l *sandbox.Link, request link.Setup, wanted func() bool, tell func(note string)) Plan
	// Release frees what a run that has ended was given.
	Release()
	// Forget drops a result that has not served.
	Forget(id string)
}

// Plan is one way to set a project up.
type Plan struct {
	Request link.Setup
	// Reused is set if the Request only unpacks an earlier result.
	Reused *api.ReusedSetup
	// End, if set, is called once, before any agent starts. It returns what the person is told.
	End func(succeeded bool) (note string)
}

func (p Plan) end(succeeded bool) string {
	if p.End == nil {
		return ""
	}
	return p.End(succeeded)
}

// planning is a run for which the Cache is being asked.
type planning struct {
	run  string
	link *sandbox.Link
}

// startWithCache leaves the run waiting until it has a plan, so that a later service would just run the command.
func (f *Feature) startWithCache(l *sandbox.Link, setup api.ProjectSetup) {
	s := f.Sandbox
	defer s.Awake.Hold()()
	wanted := func() bool {
		now := f.current()
		return l.Context.Err() == nil && now.Run == setup.Run && now.State == api.SetupWaiting
	}
	plan := f.Cache.Choose(l, Request(setup), wanted, func(note string) { f.note(setup.Run, note) })
	f.note(setup.Run, "")
	started := false
	_, err := s.Do(func(*sandbox.Supervisor) error {
		if f.planning = (planning{}); !wanted() || !s.Status().Running() {
			return nil
		}
		started = true
		return f.start(l, plan)
	})
	if !started {
		plan.end(false)
		f.Cache.Release()
	} else if err != nil {
		slog.Warn("a set-up waits for another try", "sandbox", s.Name, "error", err)
		s.MarkStale()
	}
}

func (f *Feature) note(run, note string) {
	f.Sandbox.Note(func(r *store.Sandbox) {
		if r.Setup.Run == run {
			r.Setup.Note = note
		}
	})
}
