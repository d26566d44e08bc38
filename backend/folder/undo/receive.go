package undo

import (
	"context"

	"paddock/backend/api"
)

// Receive records what write does as the person's own edits, even in the middle of a turn, so that no undo of that takes them back.
func (s Sandbox) Receive(ctx context.Context, label string, write func() error) error {
	defer s.lock()()
	before := s.interim(api.OnDemand, "before "+label)
	before.ifChanged = true
	if _, err := s.take(ctx, before); err != nil {
		return err
	}
	err := write()
	_, _ = s.take(context.WithoutCancel(ctx), moment{kind: api.OnDemand, label: label, ifChanged: true}) // a failure shows in the summary
	return err
}

// Holds reports whether a checkpoint is one of the sandbox's folders.
func (s Sandbox) Holds(id string) bool {
	v, err := s.open()
	if err != nil {
		return false // whoever goes on to use it is told
	}
	defer v.close()
	_, found := v.describe(id)
	return found
}
