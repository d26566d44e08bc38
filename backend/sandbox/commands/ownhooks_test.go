package commands

import (
	"context"
	"errors"
	"testing"

	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/link"
)

func TestAHooksCommandIsRuledOnOnceUntilTheRulesChange(t *testing.T) {
	var hooks ownHooks
	first := approval.Basis{}
	second := new(approval.Queue).Basis(approval.Request{Mode: func() api.ApprovalMode { return api.ApprovalAlways }})
	answers := make(chan bool, 1)
	rule := func(ctx context.Context, basis approval.Basis) (bool, error) {
		ruling, err := hooks.rule(ctx, basis, "lint", func() (link.Ruling, error) {
			return link.Ruling{Allow: <-answers}, nil
		})
		return ruling.Allow, err
	}
	left, leave := context.WithCancel(t.Context())
	leave()
	if allowed, err := rule(left, first); allowed || !errors.Is(err, context.Canceled) {
		t.Fatalf("with no answer: %v, %v", allowed, err)
	}
	answers <- true
	for range 2 {
		if allowed, err := rule(t.Context(), first); !allowed || err != nil {
			t.Fatalf("after the one answer: %v, %v", allowed, err)
		}
	}
	answers <- false
	if allowed, err := rule(t.Context(), second); allowed || err != nil {
		t.Fatalf("on another basis: %v, %v", allowed, err)
	}
}
