//go:build unix

package sandbox_test

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/folders"
	"paddock/backend/sandbox/history"
	"paddock/backend/store"
)

func TestAStartDuringAReconnectKeepsTheTurn(t *testing.T) {
	r := newRig(t)
	s := r.create("shop")
	work := sandbox.Of[*history.Feature](s).Work()
	must(0, work.TurnStarts(t.Context(), "tidy up"))

	// The engine is away for the first attempt, so the start finds it with no link and no reconnection under way.
	r.engine.SetAway(true)
	r.engine.Cut(s.Container())
	r.await("it has failed to reconnect", func() bool { return strings.Contains(s.Describe().Reason, "fake engine is away") })
	r.engine.SetAway(false)
	if started := must(s.Start(t.Context())); started.State != api.Running {
		t.Fatalf("it is %s", started.State)
	}
	if inTurn, _ := work.AtWork(); !inTurn || r.engine.State(s.Container()).Starts != 1 {
		t.Errorf("the turn goes on: %v; the container: %+v", inTurn, r.engine.State(s.Container()))
	}
}

// slow stands for a first checkpoint or copy that takes for ever.
type slow struct {
	sandbox.Hooks
	began chan struct{}
}

func (slow) New(request api.CreateSandbox, record *store.Sandbox) error {
	record.Folders = request.Folders
	return nil
}

func (f slow) Prepare(ctx context.Context, _ *engine.Spec) error {
	select {
	case f.began <- struct{}{}:
		<-ctx.Done()
	default:
	}
	return ctx.Err()
}

func TestWhatComesBeforeAStartCanBeInterrupted(t *testing.T) {
	for name, interrupt := range map[string]func(r *rig, leave func()) error{
		"Ctrl-C": func(_ *rig, leave func()) error { leave(); return nil },
		"rm":     func(r *rig, _ func()) error { return must(r.Find("shop")).Remove(false) },
		"Quit":   func(r *rig, _ func()) error { return r.StopAll() },
	} {
		for _, exists := range []bool{false, true} {
			t.Run(name+map[bool]string{false: " in a create", true: " in a start"}[exists], func(t *testing.T) {
				began := make(chan struct{}, 1)
				began <- struct{}{} // until this is taken, nothing is slow
				r := newRig(t, func(*sandbox.Sandbox) []sandbox.Feature { return []sandbox.Feature{slow{began: began}} })
				ctx, leave := context.WithCancel(t.Context())
				defer leave()
				begin := func() error { return failure(r.Create(ctx, r.request("shop"))) }
				if exists {
					s := r.create("shop")
					must(s.Stop())
					begin = func() error { return failure(s.Start(ctx)) }
				}
				<-began
				wait := async(begin)
				<-began
				if err := interrupt(r, leave); err != nil {
					t.Fatal(err)
				}
				if wait() == nil {
					t.Fatal("it went on to start")
				}
				described, err := r.Get("shop")
				if stays := exists && name != "rm"; stays && (described.State != api.Stopped || described.Reason+described.StopNote != "") {
					t.Errorf("it is left as %+v", described)
				} else if !stays {
					if r.noContainers(); !api.HasCode(err, api.CodeNotFound) || len(must(r.Store.Sandboxes())) > 0 {
						t.Errorf("it is left as %+v", described)
					}
				}
			})
		}
	}
}

func TestTheFirstCopyAndCheckpointEndWithTheirContext(t *testing.T) {
	r := newRig(t)
	s := r.create("shop", func(request *api.CreateSandbox) { request.Folders[0].Mode = api.Copy })
	must(s.Stop())
	copies, work := sandbox.Of[*folders.Copies](s), sandbox.Of[*history.Feature](s)
	source := copies.Source(s.Record().Folders[0])
	ended, cancel := context.WithCancel(t.Context())
	cancel()

	must(0, os.WriteFile(source+"/new", []byte("text"), 0o644))
	before := len(must(work.Checkpoints()))
	must(0, work.Prepare(ended, nil))
	if work.Stopped(false); len(must(work.Checkpoints())) != before {
		t.Error("the checkpoint was taken all the same")
	}
	must(0, copies.Removed(t.Context()))
	if err := copies.Prepare(ended, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("the copy: %v", err)
	}
	if _, err := os.Stat(source + "/notes"); err == nil {
		t.Error("the copy was made all the same")
	}
}

func TestAFailedStartKeepsItsReason(t *testing.T) {
	r := newRig(t)
	s := r.create("shop")
	must(s.Stop())
	r.engine.Once("Run", func() error { return api.Errorf(api.CodeInvalid, "Its image is damaged.") })
	if _, err := s.Start(t.Context()); err == nil {
		t.Fatal("it started")
	}
	for _, when := range []string{"at once", "in the next service"} {
		described := must(r.Get("shop"))
		if described.State != api.Failed || described.Reason != "Its image is damaged." || described.StopNote != "" {
			t.Errorf("%s it is %s: %q, %q", when, described.State, described.Reason, described.StopNote)
		}
		r.restart(func() {})
	}
	if started := must(must(r.Find("shop")).Start(t.Context())); started.State != api.Running || started.Reason != "" {
		t.Errorf("after another start it is %s: %q", started.State, started.Reason)
	}
}

func TestAFailedCreateLeavesNothing(t *testing.T) {
	r := newRig(t)
	for _, method := range []string{"Run", "Dial"} {
		r.engine.Once(method, func() error { return errors.New("no") })
		if _, err := r.Create(t.Context(), r.request("shop")); err == nil || len(r.List())+len(must(r.Store.Sandboxes())) > 0 {
			t.Errorf("%s: %v, and the list is %+v", method, err, r.List())
		}
		r.noContainers()
	}
}

func TestACommandWaitsForAStart(t *testing.T) {
	r := newRig(t)
	s := r.create("shop")
	must(s.Stop())
	if _, _, err := s.Use(t.Context()); !api.HasCode(err, api.CodeConflict) {
		t.Errorf("a stopped sandbox: %v", err)
	}
	reached, release := r.hold("Run")
	started := async(func() error { return failure(s.Start(t.Context())) })
	reached()
	gone, leave := context.WithCancel(t.Context())
	leave()
	if _, _, err := s.Use(gone); !errors.Is(err, context.Canceled) {
		t.Errorf("a use does not wait: %v", err)
	}
	release()
	if got := r.run(s, "cat notes"); got != "mine" || started() != nil {
		t.Errorf("it read %q", got)
	}
}
