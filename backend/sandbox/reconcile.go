package sandbox

import (
	"context"
	"time"

	"paddock/backend/api"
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
			return m.markStopped(b)
		}
		if err = m.connect(ctx, b, runner); err == nil {
			m.setState(b, api.Running, nil)
			return nil
		}
	}
	return err
}
