package sandbox

import (
	"cmp"
	"context"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/process"
	"paddock/backend/store"
)

// reconcile brings a sandbox's state in line with its engine, and tries until
// that answers. It calls tried after the first attempt.
func (m *Manager) reconcile(b *box, tried func()) {
	defer tried()
	for pause := 200 * time.Millisecond; m.ctx.Err() == nil; pause = min(2*pause, 5*time.Second) {
		b.busy.Lock()
		err := m.catchUp(b)
		if err != nil {
			m.setState(b, api.Unreachable, err)
		}
		b.busy.Unlock()
		tried()
		if err == nil {
			return
		}
		select {
		case <-time.After(pause):
		case <-m.ctx.Done():
		}
	}
}

// rebootedSince is true if the sandbox ran on this computer, which has since been restarted.
func rebootedSince(record store.Sandbox) bool {
	return record.Boot != "" && process.BootID() != "" && record.Boot != process.BootID() && !strings.Contains(record.Endpoint, "tcp://")
}

// ascertain asks the engine about a sandbox whose state is in doubt. After it, one with no link is known not to run.
func (m *Manager) ascertain(b *box) error {
	if state := m.read(b).state; state == api.Preparing || state == api.Unreachable {
		return m.catchUp(b)
	}
	return nil
}

func (m *Manager) catchUp(b *box) error {
	s := m.read(b)
	switch {
	case s.removed || s.session != nil:
		return nil
	case s.record.Phase == store.Stopped:
		m.setState(b, api.Stopped, nil)
		return nil
	case s.record.Phase != store.Started:
		return m.discard(b)
	case rebootedSince(s.record) && !s.record.Restarting:
		return m.markEnded(b, "It stopped when the computer was restarted.") // and its engine may sleep on
	}
	ctx, cancel := context.WithTimeout(m.ctx, time.Minute)
	defer cancel()
	runner, err := m.runner(ctx, s.record)
	if err != nil {
		return err
	}
	// Twice, since a container that is just ending still reads as running.
	for range 2 {
		var running bool
		if running, err = runner.Running(ctx, containerName(s.record)); err != nil {
			return err
		}
		if !running && s.record.Restarting {
			m.windUp(b)
			_ = m.start(b) // its state tells how that went
			return nil
		}
		if !running {
			return m.markEnded(b, "It was stopped from outside Paddock, or by a logout.")
		}
		if paused, err := m.stillPaused(ctx, b, runner); paused || err != nil {
			return err
		}
		if err = m.connect(ctx, b, runner); err == nil {
			m.setState(b, api.Running, nil)
			return nil
		}
	}
	return err
}

// markEnded is markStopped for a sandbox that Paddock did not stop.
func (m *Manager) markEnded(b *box, why string) error {
	m.update(b, func(s *status) { s.record.StopNote = cmp.Or(s.record.StopNote, why) })
	return m.markStopped(b)
}
