package approval

import (
	"context"
	"testing"

	"paddock/backend/api"
)

func TestAnAnswerThatTakesLongHoldsUpNoOtherRequest(t *testing.T) {
	r := newRig(t)
	acting, finish := make(chan struct{}), make(chan struct{})
	ctx, leave := context.WithCancel(t.Context())
	id, decided := r.ask(ctx, Request{Sandbox: "shop", Kind: api.KindFile, Subject: "a hook", Act: func(bool) (string, error) {
		close(acting) // which panics if a second answer is carried out
		<-finish
		return "", nil
	}})
	answers := make(chan error, 2)
	answer := func() {
		_, err := r.Answer(id, api.Answer{Verdict: api.Allow}, "test")
		answers <- err
	}
	go answer()
	<-acting
	go answer()
	leave()

	if ruling := must(r.Decide(t.Context(), command("shop", api.AllowAlways, "ls"))); !ruling.Allowed || len(r.Waiting()) != 1 {
		t.Errorf("meanwhile: %+v, and these wait: %+v", ruling, r.Waiting())
	}
	close(finish)
	if first, second := <-answers, <-answers; (first == nil) == (second == nil) {
		t.Errorf("the two answers: %v, %v", first, second)
	}
	// What was carried out is logged as that, also though its caller has left.
	if <-decided; r.entries()[0].Outcome != api.Allowed {
		t.Errorf("the log has %+v", r.entries()[0])
	}
}
