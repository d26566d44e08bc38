package sandbox

import (
	"context"
	"log/slog"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/link"
	"paddock/backend/sandbox/diskcap"
	"paddock/backend/text/quantity"
)

// With no link to lose, only asking the engine shows that a paused container has ended.
const pausedCheck = 10 * time.Second

// diskState is a running container's watch, and what its pause has set aside.
type diskState struct {
	watch *diskcap.Watch
	// frozen is the link while its guest cannot answer. Commands that are under way wait on it.
	frozen  *link.Session
	recheck *time.Timer
	// pausing is closed at the next pause.
	pausing chan struct{}
}

func (d diskState) release() {
	if d.frozen != nil {
		d.frozen.Close()
	}
	if d.recheck != nil {
		d.recheck.Stop()
	}
}

func (s status) paused() bool { return s.disk.watch.Status().Paused != "" }

func (m *Manager) paused(b *box) bool { return m.read(b).paused() }

func errPaused(s status) *api.Error {
	name, status := s.record.Name, s.disk.watch.Status()
	if status.Paused == diskcap.Unprotected {
		return api.Errorf(api.CodeUnprotected, "The sandbox %s is paused, since no checkpoint holds all that it could change.", name).
			Then("Its card says why (`paddock approvals`). Fix that or answer the card, or run `paddock set %s --unprotected`.", name)
	}
	if status.Paused == diskcap.DiskFull {
		return api.Errorf(api.CodeConflict, "The sandbox %s is paused, as it was filling the computer's disk, of which %s is left.", name, quantity.Size(status.Free)).
			Then("It goes on once there is room: see what it takes with `paddock disk %s`, or free space elsewhere.", name)
	}
	return api.Errorf(api.CodeConflict, "The sandbox %s is paused at its disk cap: it takes %s of %s.", name, quantity.Size(status.Used), quantity.Size(int64(s.record.Limits.Disk.Value))).
		Then("Free space with `paddock disk %s`, or raise the cap with `paddock set %[1]s --disk SIZE`.", name)
}

// setAside follows a pause, so that nothing new waits for the guest.
func (m *Manager) setAside(b *box) {
	var frozen *link.Session
	m.update(b, func(s *status) {
		frozen, s.disk.frozen, s.session, s.usage = s.session, s.session, nil, nil
		if s.state == api.Running {
			s.state = api.Paused
		}
		if s.disk.pausing != nil {
			close(s.disk.pausing)
			s.disk.pausing = nil
		}
	})
	if frozen == nil {
		return
	}
	go func() {
		select {
		case <-frozen.Done():
		case <-m.ctx.Done():
			frozen.Close()
			return
		}
		lost := false
		m.update(b, func(s *status) {
			if lost = s.disk.frozen == frozen; lost {
				s.disk.frozen = nil
			}
		})
		if lost {
			m.reconcile(b, func() {})
		}
	}()
}

// takeUp follows the end of a pause.
func (m *Manager) takeUp(b *box) {
	settle := m.unsettle(b)
	linked := false
	m.update(b, func(s *status) {
		if frozen := s.disk.frozen; frozen != nil {
			select {
			case <-frozen.Done():
			default:
				s.session, linked = frozen, true
			}
		}
		if s.disk.frozen = nil; s.state == api.Paused {
			s.state = api.Running
		}
	})
	if !linked {
		go m.reconcile(b, settle)
		return
	}
	go func() {
		defer settle()
		ctx, cancel := context.WithTimeout(m.ctx, 10*time.Second)
		defer cancel()
		if err := m.refresh(ctx, b); err != nil { // keys and variables may have changed meanwhile
			slog.Warn("a sandbox keeps its old variables until it reconnects", "error", err)
		}
	}()
}

// stillPaused finds out, in place of linking to a container, whether that is paused. The caller holds b.busy.
func (m *Manager) stillPaused(ctx context.Context, b *box, runner engine.Runner) (bool, error) {
	pauser, can := runner.(engine.Pauser)
	if !can {
		return false, nil
	}
	paused, err := pauser.Paused(ctx, containerName(m.read(b).record))
	if err != nil {
		return false, err
	}
	if paused != m.paused(b) {
		m.endDisk(b) // that was done behind its back
	}
	if !paused {
		return false, nil
	}
	if m.read(b).disk.watch == nil {
		// Or the new watch would find no reason for the pause, and end it.
		m.followFolders(b)
		_ = m.historyOf(m.read(b).record).Check(ctx)
	}
	m.setState(b, api.Paused, nil)
	m.watchDisk(b, true)
	m.update(b, func(s *status) {
		if s.disk.recheck != nil {
			s.disk.recheck.Stop()
		}
		s.disk.recheck = time.AfterFunc(pausedCheck, func() { m.reconcile(b, func() {}) })
	})
	return true, nil
}

// untilPaused ends, with the reason as its cause, when the sandbox is paused.
func (m *Manager) untilPaused(ctx context.Context, b *box) (context.Context, func()) {
	m.mu.Lock()
	if b.disk.pausing == nil {
		b.disk.pausing = make(chan struct{})
	}
	pausing := b.disk.pausing
	m.mu.Unlock()
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		if !m.paused(b) {
			select {
			case <-pausing:
			case <-ctx.Done():
				return
			}
		}
		cancel(errPaused(m.read(b)))
	}()
	return ctx, func() { cancel(nil) }
}
