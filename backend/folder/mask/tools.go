package mask

import "sync"

// The guest names the calls, so they are bounded.
const maxToolCalls = 1000

// toolCalls are a terminal agent's, whose hooks report them in any order.
type toolCalls struct {
	mu sync.Mutex
	// ends has each call that has begun. One that waits for approval has nil, since what appears meanwhile is the person's.
	ends map[string]func()
}

func (t *toolCalls) end(call string) {
	if end := t.ends[call]; end != nil {
		end()
	}
	delete(t.ends, call)
}

func (t *toolCalls) endAll() {
	for call := range t.ends {
		t.end(call)
	}
}

func (m *Mounts) withTools(use func(*toolCalls)) {
	if m == nil {
		return
	}
	t := &m.tools
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.ends == nil || len(t.ends) >= maxToolCalls {
		t.endAll()
		t.ends = map[string]func(){}
	}
	use(t)
}

// ToolStarts is Call for an agent's tool, unless that has begun or waits.
func (m *Mounts) ToolStarts(call, text string) {
	m.withTools(func(t *toolCalls) {
		if _, met := t.ends[call]; met {
			m.Check()
		} else {
			t.ends[call] = m.Call(text)
		}
	})
}

// ToolWaits ends a tool's call until it is allowed.
func (m *Mounts) ToolWaits(call string) {
	m.withTools(func(t *toolCalls) {
		t.end(call)
		t.ends[call] = nil
	})
}

// ToolAllowed is Call for a tool that has waited.
func (m *Mounts) ToolAllowed(call, text string) {
	m.withTools(func(t *toolCalls) {
		t.end(call)
		t.ends[call] = m.Call(text)
	})
}

// ToolEnds ends a tool's call.
func (m *Mounts) ToolEnds(call string) { m.withTools(func(t *toolCalls) { t.end(call) }) }

// EndTools ends the calls whose end was never reported, as when the person interrupts a turn.
func (m *Mounts) EndTools() { m.withTools((*toolCalls).endAll) }
