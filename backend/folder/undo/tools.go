package undo

import "context"

// inherited stands for the tools that were running when the last service ended. No agent's id holds a NUL.
const inherited = "\x00"

// maxTools bounds what a guest can make the service remember. Past it, a tool shares the entry of those inherited.
const maxTools = 1000

// tools are an agent's calls, by their ids. It asks for a ruling on a command and reports its start side by side, so a call can be in both.
type tools struct {
	started map[string]bool
	// barred wait for a ruling, or were denied.
	barred map[string]bool
}

func (t *tools) running() bool {
	for id := range t.started {
		if !t.barred[id] {
			return true
		}
	}
	return false
}

func (t *tools) start(id string) {
	if t.started == nil {
		t.started = map[string]bool{}
	}
	if len(t.started) >= maxTools {
		id = inherited
	}
	t.started[id] = true
}

func (t *tools) bar(id string) {
	if t.barred == nil {
		t.barred = map[string]bool{}
	}
	if len(t.barred) < maxTools {
		t.barred[id] = true
	}
}

// changeTools tells the next service too, which must know whose the changes since the last checkpoint are.
func (s Sandbox) changeTools(change func(*tools)) {
	change(&s.tools)
	if running := s.tools.running(); running != s.inTool {
		s.inTool = running
		s.manager.Store.SetFlag(s.ID, running)
	}
}

// ToolStarts stores what has changed, and notes that the agent is about to change files. It fails while there is a Gap.
// An agent that takes up work unprompted starts a turn.
func (s Sandbox) ToolStarts(ctx context.Context, id, label string) error {
	defer s.lock()()
	if s.agentTurn == "" {
		barred := s.tools.barred
		_ = s.startTurn(ctx, "") // the check tells
		s.tools.barred = barred
	}
	if err := s.check(ctx); err != nil {
		return err
	}
	s.label = label
	s.changeTools(func(t *tools) { t.start(id) })
	return nil
}

// ToolWaits notes that a tool does not run before ToolAllowed, so what changes meanwhile is not its work.
func (s Sandbox) ToolWaits(id string) {
	defer s.lock()()
	s.changeTools(func(t *tools) { t.bar(id) })
}

// ToolAllowed stores what has changed while a tool waited. It fails while there is a Gap.
func (s Sandbox) ToolAllowed(ctx context.Context, id string) error {
	defer s.lock()()
	if err := s.check(ctx); err != nil {
		return err
	}
	s.changeTools(func(t *tools) { delete(t.barred, id) })
	return nil
}

// ToolEnds records the turn so far. Agents report no end of a turn that is interrupted,
// and this is what then tells its work from what the person does next.
func (s Sandbox) ToolEnds(ctx context.Context, id, label string) error {
	defer s.lock()()
	at := afterStep(label, s.agentTurn != "")
	if s.tools.barred[id] {
		at = s.between(at.effort)
	}
	_, err := s.take(ctx, at)
	s.changeTools(func(t *tools) {
		delete(t.started, id)
		delete(t.started, inherited)
		delete(t.barred, id)
	})
	return err
}
