package setup

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

// Feature runs one sandbox's set-up command.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	// Track makes what changes until end is called a part of the sandbox's history. It fails while that could not be undone,
	// and AwaitProtection waits for the end of that.
	Track           func(label, command string) (end func(), err error)
	AwaitProtection func(context.Context) error
	Cache           Cache

	planning planning // only the Supervisor uses it
	open     sync.Once
	opened   *Log
}

// log is read from disk when it is first wanted.
func (f *Feature) log() *Log {
	f.open.Do(func() { f.opened = OpenLog(f.Sandbox.Dir()) })
	return f.opened
}

func (f *Feature) current() api.ProjectSetup { return f.Sandbox.Record().Setup }

// queued returns a set-up that waits for its sandbox to run. A blank command gives the zero value, which is none.
func queued(text string, holdsAgent bool) (api.ProjectSetup, error) {
	command, err := Command(text)
	if command == "" {
		return api.ProjectSetup{}, err
	}
	return api.ProjectSetup{Command: command, Run: launch.NewID(), State: api.SetupWaiting, HoldsAgent: holdsAgent}, nil
}

// requeued does not shut out an agent that may be at work.
func requeued(text string, status sandbox.Status) (api.ProjectSetup, error) {
	return queued(text, status.Record.Setup.HoldsAgent || status.State == api.Stopped)
}

// New implements sandbox.Feature.
func (f *Feature) New(request api.CreateSandbox, record *store.Sandbox) (err error) {
	record.Setup, err = queued(request.Setup, true)
	return err
}

// Plan runs a new command, now or at the next start. The command that it has already is run again only on another image.
func (f *Feature) Plan(_ context.Context, c *sandbox.Change) error {
	before := c.Before.Record.Setup
	next, err := requeued(*cmp.Or(c.Setup, &before.Command), c.Before)
	switch {
	case err != nil:
		return err
	case c.Wanted.ImageID != c.Before.Record.ImageID && next.Command != "":
		next.HoldsAgent = true // what it installed is gone, and no agent outlives the change
		c.RestartWarning += " Its set-up command runs again."
	case next.Command == before.Command:
		return nil
	case c.Before.Pause != nil:
		return c.Before.Pause.Reason
	case before.State == api.SetupRunning:
		return f.errRunning()
	}
	c.Edit(func(r *store.Sandbox) { r.Setup = next })
	c.At(sandbox.Stored, func(context.Context) error { f.log().Discard(); return nil })
	return nil
}

// Prepare has a set-up that is done run again in a sandbox that is apart, where what it installed outside the home is gone.
func (f *Feature) Prepare(context.Context, *engine.Spec) error {
	done := f.current()
	if !f.Sandbox.Can().Apart || done.State != api.SetupDone {
		return nil
	}
	again, err := queued(done.Command, true)
	if err != nil {
		return err
	}
	f.log().Discard()
	return f.Sandbox.Save(func(r *store.Sandbox) { r.Setup = again })
}

// Describe implements sandbox.Feature.
func (f *Feature) Describe(status sandbox.Status, described *api.Sandbox) {
	if status.Record.Setup.Command != "" {
		described.Setup = &status.Record.Setup
	}
}

// Linked rejoins a set-up that runs.
func (f *Feature) Linked(_ context.Context, l *sandbox.Link) error {
	if setup := f.current(); setup.State == api.SetupRunning {
		go func() {
			end, err := f.track()
			if err != nil {
				end = f.Sandbox.Awake.Hold() // it runs already, and is paused like any other work
			}
			f.follow(l, setup.Run, Plan{}, end)
		}()
	}
	return nil
}

// track also keeps the sandbox awake.
func (f *Feature) track() (end func(), err error) {
	recorded, err := f.Track("the project's set-up", f.current().Command)
	if err != nil {
		return nil, err
	}
	release := f.Sandbox.Awake.Hold()
	return func() {
		recorded()
		release()
	}, nil
}

// Apply starts a set-up that waits.
func (f *Feature) Apply(_ context.Context, l *sandbox.Link) error {
	switch setup := f.current(); {
	case setup.State != api.SetupWaiting || f.planning == planning{setup.Run, l}:
	case f.Cache.Claim():
		f.planning = planning{setup.Run, l}
		go f.startWithCache(l, setup)
	default:
		return f.start(l, Plan{Request: Request(setup)})
	}
	return nil
}

// start stores that the command runs before it does, so that no later service starts it again.
func (f *Feature) start(l *sandbox.Link, plan Plan) error {
	s, followed := f.Sandbox, false
	defer func() {
		if !followed {
			plan.end(false)
			f.Cache.Release()
		}
	}()
	end, err := f.track()
	if api.HasCode(err, api.CodeUnprotected) {
		go func() {
			if f.AwaitProtection(l.Context) == nil {
				s.MarkStale()
			}
		}()
		return nil
	} else if err != nil {
		return err
	}
	err = s.Save(func(r *store.Sandbox) {
		r.Setup.State, r.Setup.StartedAt, r.Setup.Reused, r.Setup.Note = api.SetupRunning, time.Now().UTC(), plan.Reused, ""
	})
	if err != nil {
		end()
		return err
	}
	ctx, cancel := context.WithTimeout(s.Context(), time.Minute)
	defer cancel()
	// If no answer came it may have started all the same, and following it will tell.
	if err := l.Call(ctx, link.OpStartSetup, plan.Request, nil); err != nil && ctx.Err() == nil && !api.HasCode(err, api.CodeLost) {
		end()
		return f.finish(nil, api.AsError(err).Error())
	}
	followed = true
	go f.follow(l, plan.Request.Run, plan, end)
	return nil
}

// follow keeps a run's output and its result. If the link breaks, the next one takes over.
func (f *Feature) follow(l *sandbox.Link, run string, plan Plan, end func()) {
	s, log := f.Sandbox, f.log()
	log.Begin(run)
	var exit api.Exit
	var size int64
	add := func(frame []byte) {
		size = log.Add(run, frame)
		s.Note(func(r *store.Sandbox) {
			if r.Setup.Run == run {
				r.Setup.LogBytes = size
			}
		})
	}
	stream, err := l.Open(link.OpFollowSetup, run)
	if err == nil {
		err = stream.Await(s.Context(), &exit, add)
		stream.Close()
	}
	if note := plan.end(err == nil && exit.Code == 0); note != "" {
		line := link.Tail{Start: size, Bytes: []byte(note + "\n")}
		if last := log.Read(api.ProjectSetup{Run: run}, max(size-1, 0)).Log; size > 0 && last != "\n" {
			line.Bytes = append([]byte("\n"), line.Bytes...)
		}
		add(line.Frame())
		f.note(run, note)
	}
	log.Flush()
	if end(); s.Context().Err() != nil || api.HasCode(err, api.CodeLost) {
		return
	}
	_, err = s.Do(func(*sandbox.Supervisor) error {
		switch setup := f.current(); {
		case setup.Run != run:
			return nil
		case err == nil && exit.Code == 0: // also if a stop or a cancel came just too late
			return f.finish(&exit.Code, "")
		case setup.State != api.SetupRunning:
			return nil
		case err != nil:
			return f.finish(nil, fmt.Sprintf("%.300s", api.AsError(err).Message))
		}
		return f.finish(&exit.Code, Failure(exit.Code))
	})
	if err != nil && !s.Status().Removed {
		slog.Error("a set-up's result is not stored, and is asked for again on the next link", "error", err)
	}
}

// finish stores a run's result. One with no reason has succeeded.
func (f *Feature) finish(code *int, reason string) error {
	f.Cache.Release()
	return f.Sandbox.Save(func(r *store.Sandbox) {
		setup := &r.Setup
		setup.State, setup.Reason, setup.ExitCode, setup.EndedAt = api.SetupFailed, reason, code, time.Now().UTC()
		if code != nil && *code == 0 {
			setup.State, setup.HoldsAgent = api.SetupDone, false
		}
		setup.Skipped = false // a failure is news, even to one who did not wait
	})
}

// Stopped implements sandbox.Feature.
func (f *Feature) Stopped(bool) {
	if f.current().State == api.SetupRunning {
		_ = f.finish(nil, "The sandbox stopped before it had ended.") // else the next guest says so
	}
}

// Removed implements sandbox.Feature.
func (f *Feature) Removed(context.Context) error {
	f.log().Discard()
	return nil
}

// Holds is the refusal to start an agent on a project that is half set up. A shell is no agent.
func (f *Feature) Holds(agentID string) error {
	switch setup, name := f.current(), f.Sandbox.Name; {
	case !setup.HoldsAgent || agentID == agent.Shell:
		return nil
	case setup.Pending():
		return api.Errorf(api.CodeConflict, "The set-up of %s is still running, so no agent starts yet.", name).
			Then("Watch it with `paddock project-setup log --follow %s`, or go on without it with `paddock project-setup skip %[1]s`.", name)
	default:
		return api.Errorf(api.CodeConflict, "The set-up of %s failed, so no agent starts. %s", name, setup.Reason).
			Then("Run it again with `paddock project-setup retry %s`, or go on without it with `paddock project-setup skip %[1]s`.", name)
	}
}
