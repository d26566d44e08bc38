//go:build unix

package sandbox_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"paddock/backend/api"
	"paddock/backend/network/secret"
	"paddock/backend/sandbox"
)

func idleFor(limit string) api.ChangeSandbox {
	return api.ChangeSandbox{ChangeLifetime: api.ChangeLifetime{Idle: limit}}
}

func TestAnIdleLimitSetDuringAPauseHoldsAfterIt(t *testing.T) {
	r := newRig(t)
	off, on := r.create("off"), r.create("on")
	release := off.Awake.Hold()
	r.change(off, idleFor("1s"))
	r.pause(off)
	release()
	r.pause(on)
	r.change(off, idleFor("off"))
	r.change(on, idleFor("2s"))
	r.raiseDiskCap(off)
	r.raiseDiskCap(on)
	// The one that stops is the clock for the one that must not.
	if stopped := r.awaitState("on", api.Stopped); stopped.StopNote != "It stopped after being idle for 2 s." {
		t.Errorf("its note is %q", stopped.StopNote)
	}
	if state := off.Describe().State; state != api.Running {
		t.Errorf("the one with no limit is %s", state)
	}
}

func TestALocalPortAllowedDuringAPauseAnswersAfterIt(t *testing.T) {
	r := newRig(t)
	s := r.create("shop")
	r.pause(s)
	must(r.HostRules.Put(t.Context(), api.HostRule{Sandbox: "shop", Effect: api.Allow, Host: "host.paddock.internal:5432", Local: true}))
	r.raiseDiskCap(s)
	r.run(s, "true")
	if ports := r.engine.State(s.Container()).LocalPorts; !slices.Equal(ports, []int{5432}) {
		t.Errorf("the guest knows of %v", ports)
	}
}

func TestAKeyAddedDuringAStartGetsIn(t *testing.T) {
	r := newRig(t)
	s := r.create("shop")
	must(s.Stop())
	reached, release := r.hold("Dial") // the greeting is worded by then
	started := async(func() error { return failure(s.Start(t.Context())) })
	reached()
	must(0, r.vault.Set(must(r.vault.Plan("pay", api.SetSecret{Env: "PAY_KEY", Hosts: []string{"pay.example"}, Value: "made-up-key"}))))
	sandbox.Refresh(t.Context(), r.All()...)
	release()
	must(0, started())
	if got := r.run(s, `echo "$PAY_KEY"`); got != secret.Placeholder("PAY_KEY") {
		t.Errorf("the variable is %q", got)
	}
}

func TestARefusedChangeChangesNothing(t *testing.T) {
	r := newRig(t)
	s := r.create("shop")
	before, caps := s.Record(), r.engine.State(s.Container()).Spec.Caps
	good := api.ChangeSandbox{Approval: api.ApprovalAlways, Allow: []string{"make *"}, ChangeCaps: api.ChangeCaps{CPUs: 1}}
	for name, spoil := range map[string]func(*api.ChangeSandbox){
		"a variable":      func(c *api.ChangeSandbox) { c.Env = map[string]string{"A B": ""} },
		"a cap":           func(c *api.ChangeSandbox) { c.Memory = 1 },
		"no restart":      func(c *api.ChangeSandbox) { c.Shares = &api.ChangeShares{Share: r.request("").Folders} },
		"the engine's no": func(*api.ChangeSandbox) { r.engine.Once("Resize", func() error { return errors.New("no") }) },
	} {
		change := good
		spoil(&change)
		if _, err := s.Change(t.Context(), change); err == nil {
			t.Fatalf("%s: it was taken", name)
		}
		stored := must(r.Store.Sandboxes())[0]
		own := slices.ContainsFunc(must(r.Store.Rules()), func(rule api.Rule) bool { return rule.Sandbox == "shop" })
		if !reflect.DeepEqual(s.Record(), before) || stored.Approval != before.Approval || own ||
			r.engine.State(s.Container()).Spec.Caps != caps {
			t.Errorf("%s: it left %+v", name, stored)
		}
	}
	if changed := r.change(s, good); changed.Approval != api.ApprovalAlways || r.engine.State(s.Container()).Spec.Caps.CPUs != 1 {
		t.Errorf("the good change left %+v", changed)
	}
}

func TestAChangeRestartsOnceAtMost(t *testing.T) {
	r := newRig(t)
	s, more := r.create("shop"), r.request("").Folders
	changed := r.change(s, api.ChangeSandbox{
		Shares: &api.ChangeShares{Share: more}, Env: map[string]string{"COLOUR": "red"}, ChangeCaps: api.ChangeCaps{CPUs: 1}, Confirmed: true,
	})
	container := r.engine.State(s.Container())
	if changed.State != api.Running || len(changed.Folders) != 2 || container.Starts != 2 || container.Spec.Caps.CPUs != 1 {
		t.Errorf("%+v in %+v", changed, container)
	}
	if got := r.run(s, "echo $COLOUR"); got != "red" {
		t.Errorf("the variable is %q", got)
	}
}
