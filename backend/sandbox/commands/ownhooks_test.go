package commands

import (
	"context"
	"errors"
	"testing"

	"paddock/backend/link"
)

func TestAHooksCommandIsRuledOnOnceUntilTheRulesChange(t *testing.T) {
	var hooks ownHooks
	answers := make(chan bool, 1)
	rule := func(ctx context.Context, rules int64) (bool, error) {
		ruling, err := hooks.rule(ctx, rulingBasis{rules: rules}, "lint", func() (link.Ruling, error) {
			return link.Ruling{Allow: <-answers}, nil
		})
		return ruling.Allow, err
	}
	left, leave := context.WithCancel(t.Context())
	leave()
	if allowed, err := rule(left, 1); allowed || !errors.Is(err, context.Canceled) {
		t.Fatalf("with no answer: %v, %v", allowed, err)
	}
	answers <- true
	for range 2 {
		if allowed, err := rule(t.Context(), 1); !allowed || err != nil {
			t.Fatalf("after the one answer: %v, %v", allowed, err)
		}
	}
	answers <- false
	if allowed, err := rule(t.Context(), 2); allowed || err != nil {
		t.Fatalf("under other rules: %v, %v", allowed, err)
	}
}
