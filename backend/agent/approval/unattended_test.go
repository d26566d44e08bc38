package approval

import (
	"strings"
	"sync/atomic"
	"testing"

	"paddock/backend/api"
)

func TestAnUnattendedSandboxGetsNoCard(t *testing.T) {
	r := newRig(t)
	var unattended atomic.Bool
	r.Unattended = func(sandbox string) bool { return sandbox == "shop" && unattended.Load() }
	_, waited := r.ask(t.Context(), command("shop", api.ApprovalAlways, "make"))
	unattended.Store(true)
	must(0, r.AddRulesWith(nil, func() error { return nil }))
	if got := <-waited; got.Allowed || !strings.Contains(got.Reason, api.UnattendedAdvice) {
		t.Errorf("the card that waited: %+v", got)
	}

	var answers []bool
	goOn := Request{Sandbox: "shop", Kind: api.KindFile, Subject: "/shop", Act: func(allowed bool) (string, error) {
		answers = append(answers, allowed)
		return "", nil
	}}
	if ruling := must(r.Decide(t.Context(), goOn)); ruling.Allowed || len(answers) != 1 || answers[0] {
		t.Errorf("the denial was carried out as %v", answers)
	}
	if entries := r.entries(); len(entries) != 2 || entries[0].Outcome != api.Denied || entries[0].DecidedBy != api.UnattendedMode {
		t.Errorf("the log: %+v", entries)
	}
	if !must(r.Decide(t.Context(), command("shop", api.AllowAlways, "make"))).Allowed {
		t.Error("what needs no card was denied")
	}
	r.ask(t.Context(), Request{Sandbox: "shop", Kind: api.KindFile, Stays: true})
	r.ask(t.Context(), command("blog", api.ApprovalAlways, "make"))
}
