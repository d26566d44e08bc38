package sandbox

import (
	"context"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/sandbox/idle"
	"paddock/backend/store"
	"paddock/backend/text/quantity"
)

// An interrupted turn reports no end. No model takes this long over one reply.
const turnSilence = time.Hour

// awake is what keeps a sandbox from stopping for being idle.
type awake struct {
	idle.Clock
	turn    idle.Clock // since its agent last reported
	unwatch atomic.Pointer[context.CancelFunc]
}

func idleLimit(record store.Sandbox) time.Duration {
	return time.Duration(record.IdleSeconds) * time.Second
}

// HoldAwake keeps a sandbox from stopping for being idle until release is called. Take it before asking whether the sandbox runs.
func (m *Manager) HoldAwake(name string) (release func()) {
	b, err := m.find(name)
	if err != nil {
		return func() {}
	}
	return b.awake.Hold()
}

// holdForTurn is for a guest's report of a turn.
func (b *box) holdForTurn() (release func()) {
	b.awake.turn.Touch()
	return b.awake.Hold()
}

// startAwake starts a process, calls end when that is over, and holds the sandbox awake
// while a command runs. A terminal that is merely open does not count, but typing in it does.
func (m *Manager) startAwake(s status, op link.Op, args any, end func()) (*link.Process, error) {
	release := m.HoldAwake(s.record.Name)
	if op == link.OpTerminal {
		release()
	}
	ended := func() {
		end()
		release()
	}
	process, err := s.session.Start(op, args)
	if err != nil {
		ended()
		return nil, err
	}
	process.Ended, process.Typed = ended, func() { m.HoldAwake(s.record.Name)() }
	return process, nil
}

// watchIdle stops a sandbox once it is idle, for as long as this link lasts. It replaces an earlier watch. The caller holds b.busy.
func (m *Manager) watchIdle(b *box, session *link.Session) {
	ctx, cancel := session.While(m.ctx, link.ErrBroken)
	if earlier := b.awake.unwatch.Swap(&cancel); earlier != nil {
		(*earlier)()
	}
	limit := idleLimit(m.read(b).record)
	if limit == 0 {
		cancel()
		return
	}
	b.awake.turn.Touch()
	go func() {
		for b.awake.Wait(ctx, limit, func() bool { return m.atWork(ctx, b, session) }) {
			if err := m.stopIdle(ctx, b, limit); err != nil {
				slog.Warn("an idle sandbox was not stopped", "sandbox", m.read(b).record.Name, "error", err)
			}
		}
	}()
}

// atWork looks for the uses that hold no Clock.
func (m *Manager) atWork(ctx context.Context, b *box, session *link.Session) bool {
	s := m.read(b)
	inTurn, inTool := m.historyOf(s.record).AtWork()
	return s.state != api.Running || s.paused() || inTool || inTurn && b.awake.turn.Quiet() < turnSilence || m.agentStatus(b).Busy() ||
		b.network.ports.Load().InUse() ||
		slices.ContainsFunc(m.parts.Desk.Waiting(), func(card api.Approval) bool { return card.Sandbox == s.record.Name }) ||
		idle.HasJob(ctx, session, s.record.Isolation == api.Host)
}

func (m *Manager) stopIdle(ctx context.Context, b *box, limit time.Duration) error {
	b.busy.Lock()
	defer b.busy.Unlock()
	if ctx.Err() != nil || m.read(b).session == nil {
		return nil
	}
	// From here on a new caller waits, so one that holds it by now is never cut off.
	defer m.unsettle(b)()
	if b.awake.Quiet() < limit {
		return nil
	}
	if err := m.halt(b); err != nil {
		return err
	}
	m.update(b, func(s *status) { s.record.StopNote = "It stopped after being idle for " + quantity.Time(limit) + "." })
	return m.markStopped(b)
}
