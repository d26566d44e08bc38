package history

import (
	"context"

	"paddock/backend/api"
)

func (t *tracker) working() bool {
	return t.inTool || t.calls > 0 || t.linger != nil || t.terminals > 0 && !t.hasAgent
}

func (t *tracker) stopLingering() {
	if t.linger != nil {
		t.linger.Stop()
		t.linger = nil
	}
}

// Start takes the checkpoint before a sandbox starts. A failure shows in the summary.
func (s Sandbox) Start(ctx context.Context) {
	defer s.lock()()
	s.settle(ctx, api.AtStop)
	_, _ = s.take(ctx, moment{kind: api.AtStart})
}

// Stop records what a sandbox left when it stopped.
func (s Sandbox) Stop(ctx context.Context) {
	defer s.lock()()
	at := s.interim(api.AtStop, "")
	at.ifChanged = s.agentTurn == ""
	_, _ = s.take(ctx, at)
	s.endTurn()
	s.plans, s.stopped = nil, true
}

// Retire records the work under way, and lets go of the sandbox. Its checkpoints stay.
func (s Sandbox) Retire(ctx context.Context) {
	defer s.lock()()
	s.settle(ctx, api.AtStop)
	s.lookout.Close()
	s.removed = true // for the calls that have yet to end
	s.keeper.mu.Lock()
	defer s.keeper.mu.Unlock()
	delete(s.keeper.trackers, s.ID)
}

// settle records work that has had no end, and ends its turn.
func (s Sandbox) settle(ctx context.Context, kind api.CheckpointKind) {
	if s.working() || s.missedWork {
		at := s.interim(kind, "")
		at.ifChanged = true
		_, _ = s.take(ctx, at)
	}
	s.endTurn()
}

func (s Sandbox) endTurn() {
	s.agentTurn, s.stretch = "", ""
	s.setInTool(false)
	s.stopLingering()
}

// setInTool tells the next service too, which must know whose the changes since the last checkpoint are.
func (s Sandbox) setInTool(inTool bool) {
	s.inTool = inTool
	s.keeper.Store.SetFlag(s.ID, inTool)
}

// Take takes a checkpoint now, which also ends a stretch of calls.
func (s Sandbox) Take(ctx context.Context, kind api.CheckpointKind, label string) (api.Checkpoint, error) {
	if len(s.Folders) == 0 {
		return api.Checkpoint{}, errReadOnly(s.Name)
	}
	defer s.lock()()
	taken, err := s.take(ctx, s.interim(kind, label))
	s.stretch = ""
	s.stopLingering()
	return taken, err
}

func errReadOnly(name string) error {
	return api.Errorf(api.CodeConflict, "The sandbox %s can write to no shared folder, so it has no checkpoints.", name).Then("Share a folder as live or as a copy.")
}

// TurnStarts takes the checkpoint before an agent's turn, and closes a turn that was left open.
func (s Sandbox) TurnStarts(ctx context.Context, prompt string) error {
	defer s.lock()()
	return s.startTurn(ctx, prompt)
}

func (s Sandbox) startTurn(ctx context.Context, prompt string) error {
	if s.agentTurn != "" {
		s.settle(ctx, api.AtTurnEnd)
	} else {
		s.settle(ctx, api.AfterStep)
	}
	s.agentTurn, s.hasAgent = newID(), true
	_, err := s.take(ctx, moment{kind: api.AtTurnStart, label: prompt})
	return err
}

// ToolStarts notes that the agent is about to change files. An agent that takes up work unprompted starts a turn.
func (s Sandbox) ToolStarts(ctx context.Context) (err error) {
	defer s.lock()()
	if s.agentTurn == "" {
		err = s.startTurn(ctx, "")
	}
	s.setInTool(true)
	return err
}

// ToolEnds records the turn so far. Agents report no end of a turn that is interrupted,
// and this is what then tells its work from what the person does next.
func (s Sandbox) ToolEnds(ctx context.Context, label string) error {
	defer s.lock()()
	_, err := s.take(ctx, moment{kind: api.AfterStep, label: label, worked: s.agentTurn != "", ifChanged: true})
	s.setInTool(false)
	return err
}

// TurnEnds takes the checkpoint after an agent's turn.
func (s Sandbox) TurnEnds(ctx context.Context) error {
	defer s.lock()()
	_, err := s.take(ctx, moment{kind: api.AtTurnEnd, worked: s.agentTurn != "" || s.working()})
	s.endTurn()
	return err
}
