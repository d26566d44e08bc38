package commands

import (
	"context"
	"sync"

	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/link"
)

const maxOwnHooks = 200

// ownHooks has the rulings on the commands of an agent's own hooks. One may run after every tool, so it is ruled on once for as long
// as the mode and the rules stay the same.
type ownHooks struct {
	mu      sync.Mutex // guards the rest
	basis   approval.Basis
	rulings map[string]*sharedRuling
}

type sharedRuling struct {
	made   chan struct{} // is closed once the rest is set
	ruling link.Ruling
	err    error
}

// rule waits for the ruling on a command, which decide makes unless there is one, or one is awaited.
func (h *ownHooks) rule(
	ctx context.Context, basis approval.Basis, command string, decide func() (link.Ruling, error),
) (link.Ruling, error) {
	h.mu.Lock()
	if basis != h.basis || len(h.rulings) >= maxOwnHooks {
		h.basis = basis
		h.forgetMade()
	}
	shared := h.rulings[command]
	if shared == nil {
		shared = &sharedRuling{made: make(chan struct{})}
		if h.rulings == nil {
			h.rulings = map[string]*sharedRuling{}
		}
		h.rulings[command] = shared
		// The card outlasts the caller, since an agent ends and restarts its status line many times a minute.
		go func() {
			shared.ruling, shared.err = decide()
			close(shared.made)
		}()
	}
	h.mu.Unlock()
	select {
	case <-shared.made:
		return shared.ruling, shared.err
	case <-ctx.Done():
		return link.Ruling{}, ctx.Err()
	}
}

// forgetMade keeps the rulings that are awaited, which the queue itself puts to new rules.
func (h *ownHooks) forgetMade() {
	for command, shared := range h.rulings {
		select {
		case <-shared.made:
			delete(h.rulings, command)
		default:
		}
	}
}

// gateOwnHook rules on a hook's command. The agent can write a hook, so one that ran unasked would be a way past every rule.
func (f *Feature) gateOwnHook(ctx context.Context, requester string, gate link.Gate) (link.Ruling, error) {
	s := f.Sandbox
	queue := s.Manager.Approvals
	request := f.request(requester, api.ExecArgs{Command: gate.Command, Cwd: gate.Cwd})
	request.Action = "run this hook, now and from now on"
	return f.ownHooks.rule(ctx, queue.Basis(request), gate.Command, func() (link.Ruling, error) {
		ruling, err := queue.Decide(s.Context(), request)
		return link.Ruling{Allow: ruling.Allowed, Reason: ruling.Reason}, err
	})
}
