package history

import (
	"context"
	"slices"
	"time"

	"paddock/backend/api"
)

// Apply takes a checkpoint, and records what write then does as a turn of its own, so that
// it can be undone. It does not call write unless the checkpoint holds all the needed folders.
func (s Sandbox) Apply(ctx context.Context, needed []string, write func(before api.Checkpoint) error) error {
	defer s.lock()()
	s.endTurn()
	defer s.endTurn()
	before, err := s.take(ctx, moment{kind: api.BeforeApply})
	if err != nil && slices.ContainsFunc(needed, func(folder string) bool { return !slices.Contains(before.Folders, folder) }) {
		failure := *api.AsError(err)
		failure.Message = "Nothing was applied. " + failure.Message
		return &failure
	}
	err = write(before)
	// If this one fails, an undo to the first still takes it all back.
	_, _ = s.take(context.WithoutCancel(ctx), moment{kind: api.AfterStep, label: "apply", worked: true, ifChanged: true})
	return err
}

// Planned returns the time that a plan goes back to, if the plan is one of this sandbox's.
func (s Sandbox) Planned(id string) (since time.Time, found bool) {
	defer s.lock()()
	if at := slices.IndexFunc(s.plans, func(p *plan) bool { return p.id == id }); at >= 0 {
		return s.plans[at].from.record.Time, true
	}
	return since, false
}
