package undo

// AtWork reports whether an agent has begun a turn, or a tool, and not reported its end.
// It holds across a restart of the service.
func (s Sandbox) AtWork() (inTurn, inTool bool) {
	defer s.lock()()
	return s.agentTurn != "", s.inTool
}
