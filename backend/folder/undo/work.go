package undo

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
)

func (t *tracker) working() bool {
	return t.inTool || t.calls > 0 || t.terminals > 0 && !t.hasAgent
}

// Start takes the checkpoint before a sandbox starts. A failure shows in the summary.
func (s Sandbox) Start(ctx context.Context) {
	defer s.lock()()
	s.closeOpenWork(ctx, api.AtStop)
	_, _ = s.take(ctx, moment{kind: api.AtStart})
}

// Stop records what a sandbox left when it stopped.
func (s Sandbox) Stop(ctx context.Context) {
	s.Unfollow()
	defer s.lock()()
	at := s.interim(api.AtStop, "")
	at.ifChanged = s.agentTurn == ""
	_, _ = s.take(ctx, at)
	s.endTurn()
	s.plans, s.stopped = nil, true
}

// Retire records the work under way, and lets go of the sandbox. Its checkpoints stay.
func (s Sandbox) Retire(ctx context.Context) {
	s.Unfollow()
	defer s.lock()()
	s.closeOpenWork(ctx, api.AtStop)
	s.removed = true // for the calls that have yet to end
	for _, folder := range s.Folders {
		s.manager.Store.Rest(folder.Source)
	}
	s.manager.mu.Lock()
	defer s.manager.mu.Unlock()
	delete(s.manager.trackers, s.ID)
}

// closeOpenWork records work that has had no end, and ends its turn.
func (s Sandbox) closeOpenWork(ctx context.Context, kind api.CheckpointKind) {
	if s.working() || s.missedWork {
		at := s.interim(kind, "")
		at.ifChanged = true
		_, _ = s.take(ctx, at)
	}
	s.endTurn()
}

func (s Sandbox) endTurn() {
	s.agentTurn, s.stretch = "", ""
	s.changeTools(func(t *tools) { *t = tools{} })
}

// Take takes a checkpoint now, which also ends a stretch of calls.
func (s Sandbox) Take(ctx context.Context, kind api.CheckpointKind, label string) (api.Checkpoint, error) {
	if len(s.Folders) == 0 {
		return api.Checkpoint{}, errReadOnly(s.Name)
	}
	defer s.lock()()
	taken, err := s.take(ctx, s.interim(kind, label))
	s.stretch = ""
	return taken, err
}

func errReadOnly(name string) error {
	return api.Errorf(api.CodeConflict, "The sandbox %s can write to no shared folder, so it has no checkpoints.", name).
		Then("Share a folder as live or as a copy.")
}

// TurnStarts takes the checkpoint before an agent's turn, and closes a turn that was left open.
func (s Sandbox) TurnStarts(ctx context.Context, prompt string) error {
	defer s.lock()()
	return s.startTurn(ctx, prompt)
}

func (s Sandbox) startTurn(ctx context.Context, prompt string) error {
	if s.agentTurn != "" {
		s.closeOpenWork(ctx, api.AtTurnEnd)
	} else {
		s.closeOpenWork(ctx, api.AfterStep)
	}
	s.agentTurn, s.hasAgent = newID(), true
	_, err := s.take(ctx, moment{kind: api.AtTurnStart, label: prompt})
	return err
}

// TurnEnds takes the checkpoint after an agent's turn.
func (s Sandbox) TurnEnds(ctx context.Context) error {
	defer s.lock()()
	_, err := s.take(ctx, moment{kind: api.AtTurnEnd, worked: s.working(), effort: checkpoint.Quick})
	s.endTurn()
	return err
}
