//go:build unix

package sandbox_test

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"paddock/backend/api"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/commands"
	"paddock/backend/store"
)

func TestTheNextServiceTakesOverWhereOneWasKilled(t *testing.T) {
	r := newRig(t)
	containers := map[string]string{}
	for name, edit := range map[string]func(*store.Sandbox){
		"runs":       func(*store.Sandbox) {},
		"ended":      func(*store.Sandbox) {},
		"rebooted":   func(record *store.Sandbox) { record.Boot = "an earlier one" },
		"restarting": func(record *store.Sandbox) { record.Restarting = true },
		"half-made":  func(record *store.Sandbox) { record.Phase = store.Creating },
		"half-gone":  func(record *store.Sandbox) { record.Phase = store.Removing },
	} {
		s := r.create(name)
		containers[name] = s.Container()
		must(0, s.Save(edit))
	}
	r.restart(func() {
		for _, name := range []string{"ended", "rebooted", "restarting"} {
			must(0, r.engine.Stop(t.Context(), containers[name]))
		}
	})
	r.awaitState("runs", api.Running)
	r.awaitState("restarting", api.Running)
	for name, note := range map[string]string{"ended": "from outside Paddock", "rebooted": "the computer was restarted"} {
		if got := r.awaitState(name, api.Stopped).StopNote; !strings.Contains(got, note) {
			t.Errorf("%s: %q", name, got)
		}
		if started := must(must(r.Find(name)).Start(t.Context())); started.State != api.Running {
			t.Errorf("%s is %s after a start", name, started.State)
		}
	}
	r.await("the half-done ones are gone", func() bool { return len(r.List()) == 4 })
	for name, starts := range map[string]int{"runs": 1, "restarting": 2, "half-made": 0, "half-gone": 0} {
		if got := r.engine.State(containers[name]); got.Starts != starts {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestASandboxWhoseEngineIsAwayIsNotCalledStopped(t *testing.T) {
	r := newRig(t)
	container := r.create("shop").Container()
	r.restart(func() { r.engine.SetAway(true) })
	r.awaitState("shop", api.Unreachable)
	s := must(r.Find("shop"))
	for name, err := range map[string]error{"start": failure(s.Start(t.Context())), "stop": failure(s.Stop()), "rm": s.Remove(false)} {
		if !api.HasCode(err, api.CodeNoEngine) {
			t.Errorf("%s: %v", name, err)
		}
	}
	r.engine.SetAway(false)
	r.awaitState("shop", api.Running)
	if starts := r.engine.State(container).Starts; starts != 1 {
		t.Errorf("it was started %d times", starts)
	}
}

func TestAForcedRemovalNeedsNoEngine(t *testing.T) {
	r := newRig(t)
	s := r.create("shop")
	r.engine.SetAway(true)
	if err := s.Remove(true); err != nil || len(r.List()) > 0 {
		t.Fatal(err, r.List())
	}
	reached, release := r.hold("Remove")
	defer release()
	r.restart(func() { r.engine.SetAway(false) })
	reached() // by the next service, with nothing asked of it
}

func TestAPausedSandboxIsFoundPaused(t *testing.T) {
	r := newRig(t)
	r.pause(r.create("shop"))
	r.restart(func() {})
	s := must(r.Find("shop"))
	if paused := r.awaitState("shop", api.Paused); paused.PausedBy != "cap" {
		t.Errorf("it is paused by %q", paused.PausedBy)
	}
	if _, _, err := s.Use(t.Context()); err == nil || !strings.Contains(err.Error(), "disk cap") {
		t.Errorf("a use: %v", err)
	}
	r.raiseDiskCap(s)
	if got := r.run(s, "cat notes"); got != "mine" || r.engine.State(s.Container()).Starts != 1 {
		t.Errorf("it read %q in %+v", got, r.engine.State(s.Container()))
	}
}

func TestAnEphemeralSandboxGoesUnlessItHoldsWork(t *testing.T) {
	r := newRig(t)
	ephemeralCopy := func(request *api.CreateSandbox) { request.Ephemeral, request.Folders[0].Mode = new(true), api.Copy }
	clean, worked := r.create("clean", ephemeralCopy), r.create("worked", ephemeralCopy)
	for _, mount := range r.engine.State(worked.Container()).Spec.Mounts {
		if mount.Target == worked.Workdir() {
			must(0, os.WriteFile(filepath.Join(mount.Source, "report"), []byte("done"), 0o644))
		}
	}
	must(0, r.StopAll())
	list := r.List()
	if len(list) != 1 || !strings.Contains(list[0].StopNote, "was not removed") || r.engine.State(clean.Container()).Exists {
		t.Errorf("%+v", list)
	}
	if err := worked.Remove(false); err == nil {
		t.Error("the work was removed")
	}
}

// Whatever callers and the engine do at once, the state ends as the engine has it.
func TestTheStateFollowsTheEngine(t *testing.T) {
	r := newRig(t)
	s := r.create("shop")
	ctx, container := context.Background(), s.Container()
	acts := []func(){
		func() { _, _ = s.Start(ctx) },
		func() { _, _ = s.Start(ctx) },
		func() { _, _ = s.Stop() },
		func() { _, _ = s.Change(ctx, idleFor("1h")) },
		func() { _, _ = s.Change(ctx, api.ChangeSandbox{ChangeCaps: api.ChangeCaps{CPUs: 2}}) },
		func() { sandbox.Refresh(ctx, s) },
		func() { r.List() },
		func() { r.engine.Cut(container) },
		func() { _ = r.engine.Stop(ctx, container) },
		func() {
			_, _ = sandbox.Of[*commands.Feature](s).ExecTool(ctx, "A test", api.ExecArgs{Command: "date >> log"}, func(string) {})
		},
	}
	for round := range uint64(10) {
		var callers sync.WaitGroup
		for caller := range uint64(4) {
			callers.Go(func() {
				random := rand.New(rand.NewPCG(round, caller))
				for range 5 {
					acts[random.IntN(len(acts))]()
				}
			})
		}
		callers.Wait()
		r.await("the state is the engine's", func() bool {
			state := s.Describe().State
			if r.engine.State(container).Running {
				return state == api.Running
			}
			return state == api.Stopped || state == api.Failed
		})
	}
	must(s.Stop())
	must(s.Start(ctx))
	if got := r.run(s, "cat notes"); got != "mine" {
		t.Errorf("it read %q", got)
	}
	must(0, s.Remove(false))
	r.noContainers()
}
