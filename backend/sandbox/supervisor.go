package sandbox

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/internal/process"
	"paddock/backend/store"
)

const (
	// An engine's first start of an image can take minutes. Its calls are never cancelled halfway, as it would carry on regardless.
	engineTimeout = 15 * time.Minute
	// The engine is asked again this soon after it has failed to answer, and then twice as late each time.
	firstRetry, lastRetry = 200 * time.Millisecond, 5 * time.Second
	// With no link to lose, only asking the engine shows that a paused container has ended.
	pausedCheck = 10 * time.Second
)

// Supervisor is the goroutine that changes a sandbox's state. Its methods are for that goroutine alone, which Do lends.
type Supervisor struct {
	*Sandbox
	requests chan func()
	// news says that something is pending.
	news  chan struct{}
	ended chan struct{}
	retry time.Duration
}

func (v *Supervisor) run() {
	defer close(v.ended)
	defer v.releaseCallers(true)
	for v.Context().Err() == nil && !v.Status().Removed {
		v.tend()
		var ask <-chan time.Time
		if inDoubt, at := v.doubted(); inDoubt {
			ask = time.After(time.Until(at))
		}
		if v.Status().Removed {
			return
		}
		v.releaseCallers(false)
		select {
		case request := <-v.requests:
			request()
		case <-v.news:
		case <-ask:
		case <-v.Context().Done():
		}
	}
}

func (v *Supervisor) wake() {
	select {
	case v.news <- struct{}{}:
	default:
	}
}

func (v *Supervisor) releaseCallers(always bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.unsteady != nil && (always || len(v.news) == 0) {
		close(v.unsteady)
		v.unsteady = nil
	}
}

// HoldCallers makes uses of the sandbox wait until the work at hand is over.
func (v *Supervisor) HoldCallers() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.holdCallers()
}

// send runs work on the Supervisor. It stops waiting when ctx ends, but work that has begun goes on.
func (s *Sandbox) send(ctx context.Context, work func(*Supervisor) error) error {
	v, done := s.supervisor, make(chan error, 1)
	select {
	case v.requests <- func() { done <- work(v) }:
	case <-v.ended:
		if err := s.Context().Err(); err != nil && !s.Status().Removed {
			return err
		}
		return errNotFound(s.Name)
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Do runs work on the Supervisor, when that has finished what came before, and describes the result. A hook must not call it.
func (s *Sandbox) Do(work func(*Supervisor) error) (described api.Sandbox, err error) {
	err = s.send(context.Background(), func(v *Supervisor) error {
		if phase := s.Record().Phase; phase == store.Creating || phase == store.Removing {
			return api.Errorf(api.CodeConflict, "The sandbox %s is half removed.", s.Name).Then("Finish that with `paddock rm %s`.", s.Name)
		}
		err := work(v)
		described = s.Describe()
		return err
	})
	return described, err
}

// doubt has the engine asked about the container after a pause. With none, callers wait for the answer.
func (s *Sandbox) doubt(pause time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inDoubt, s.askAt = true, time.Now().Add(pause); pause == 0 {
		s.holdCallers()
	}
	s.supervisor.wake()
}

func (s *Sandbox) doubted() (inDoubt bool, askAt time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.inDoubt, s.askAt
}

// MarkStale has the guest greeted anew, and the settings applied, as soon as that can be.
func (s *Sandbox) MarkStale() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stale = true
	s.supervisor.wake()
}

// tend sees to what is pending.
func (v *Supervisor) tend() {
	if inDoubt, at := v.doubted(); inDoubt && !time.Now().Before(at) {
		_ = v.Ascertain() // its state says how that went
	}
	if err := v.applySettings(); err != nil && !api.HasCode(err, api.CodeLost) && v.Context().Err() == nil {
		slog.Warn("a sandbox keeps some old settings until it reconnects", "sandbox", v.Name, "error", err)
	}
}

// Ascertain asks the engine about a sandbox whose state is in doubt. After it, one with no link is known to be paused, or not to run.
func (v *Supervisor) Ascertain() error {
	v.mu.Lock()
	inDoubt := v.inDoubt
	v.inDoubt = false
	v.mu.Unlock()
	if !inDoubt {
		return nil
	}
	if err := v.catchUp(); err != nil {
		v.setUnreachable(err)
		return err
	}
	if v.retry = 0; v.Status().Removed {
		return errNotFound(v.Name)
	}
	return nil
}

// setUnreachable has the engine asked until it answers.
func (v *Supervisor) setUnreachable(cause error) {
	v.setState(api.Unreachable, cause)
	v.retry = min(max(2*v.retry, firstRetry), lastRetry)
	v.doubt(v.retry)
}

// catchUp brings the state in line with the record and the engine.
func (v *Supervisor) catchUp() error {
	switch status := v.Status(); {
	case status.Link != nil:
		return nil
	case status.Record.Phase == store.Stopped:
		v.ShowStopped()
		return nil
	case status.Record.Phase != store.Started:
		return v.discard()
	case rebootedSince(status.Record) && !status.Record.Restarting && !v.Can().Apart:
		return v.markEnded("It stopped when the computer was restarted.") // and its engine may sleep on
	}
	ctx, cancel := context.WithTimeout(v.Context(), time.Minute)
	defer cancel()
	runner, err := v.Runner(ctx)
	if err != nil {
		return err
	}
	// Twice, since a container that is just ending still reads as running.
	if err = v.rejoin(ctx, runner); err != nil && !api.HasCode(err, api.CodeNoEngine) {
		err = v.rejoin(ctx, runner)
	}
	return err
}

// rebootedSince is true if the sandbox ran on this computer, which has since been restarted.
func rebootedSince(record store.Sandbox) bool {
	boot := process.BootID()
	return record.Boot != "" && boot != "" && record.Boot != boot && !strings.Contains(record.Endpoint, "tcp://")
}

func (v *Supervisor) rejoin(ctx context.Context, runner engine.Runner) error {
	running, err := runner.Running(ctx, v.Container())
	if interrupter, interrupts := runner.(engine.Interrupter); err == nil && !running && interrupts && !v.Record().Restarting {
		note := fmt.Sprintf("%s Paddock started it again at %s. Its home and its folders are kept, and its programs were ended.",
			interrupter.Interruption(v.Container()), time.Now().UTC().Format("2006-01-02 15:04 UTC"))
		err = v.Save(func(r *store.Sandbox) { r.Restarting, r.Resume, r.Resumed = true, true, note })
	}
	switch {
	case err != nil:
		return err
	case !running && v.Record().Restarting:
		v.windUp(true)
		_ = v.start(v.Context()) // its state says how that went
		return nil
	case !running:
		return v.markEnded("It was stopped from outside Paddock, or by a logout.")
	}
	if pauser, can := runner.(engine.Pauser); can {
		if paused, err := pauser.Paused(ctx, v.Container()); err != nil {
			return err
		} else if paused {
			v.setState(api.Paused, nil)
			v.doubt(pausedCheck)
			for _, feature := range v.features {
				feature.FoundPaused(ctx)
			}
			return nil
		}
	}
	hello, err := v.hello()
	if err != nil {
		return err
	}
	if err := v.connect(ctx, runner, hello, false); err != nil {
		return err
	}
	v.showRunning()
	return nil
}
