package sandbox

import (
	"context"
	"errors"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/process"
	"paddock/backend/link"
	"paddock/backend/store"
)

// An engine's first start of an image can take minutes. Its calls are never
// cancelled halfway, as the engine would carry on regardless.
const engineTimeout = 15 * time.Minute

// act runs one change of a sandbox at a time, and describes the result.
func (m *Manager) act(name string, change func(*box) error) (api.Sandbox, error) {
	b, err := m.find(name)
	if err != nil {
		return api.Sandbox{}, err
	}
	b.busy.Lock()
	defer b.busy.Unlock()
	switch s := m.read(b); {
	case s.removed:
		return api.Sandbox{}, notFound(name)
	case s.record.Phase == store.Creating || s.record.Phase == store.Removing:
		return api.Sandbox{}, api.Errorf(api.CodeConflict, "The sandbox %s is half removed.", name).Then("Finish that with `paddock rm %s`.", name)
	}
	err = change(b)
	return m.describe(b), err
}

// Start starts a sandbox, with all that it kept. One that runs is no error.
func (m *Manager) Start(name string) (api.Sandbox, error) {
	return m.act(name, func(b *box) error {
		if s := m.read(b); s.paused() {
			return s.disk.watch.Resume()
		}
		if m.read(b).session != nil {
			return nil
		}
		defer m.unsettle(b)()
		return m.start(b)
	})
}

func (m *Manager) start(b *box) error {
	m.setState(b, api.Preparing, nil)
	err := m.save(b, func(r *store.Sandbox) { r.Phase, r.Boot, r.StopNote = store.Started, process.BootID(), "" })
	if err == nil {
		err = m.launch(b)
	}
	switch {
	case err == nil:
		m.setState(b, api.Running, nil)
	case api.HasCode(err, api.CodeNoEngine):
		m.setState(b, api.Unreachable, err)
		go m.reconcile(b, func() {})
	default:
		m.endGit(b)
		m.setState(b, api.Failed, err)
	}
	return err
}

// Stop ends a sandbox's processes and keeps its files. One that is stopped is no error.
func (m *Manager) Stop(name string) (api.Sandbox, error) { return m.act(name, m.stop) }

func (m *Manager) stop(b *box) error {
	if m.read(b).state == api.Stopped {
		_, err := m.vanish(b)
		return err
	}
	defer m.unsettle(b)()
	if err := m.halt(b); err != nil {
		return err
	}
	return m.markStopped(b)
}

// halt ends the link, and all that runs in a sandbox.
func (m *Manager) halt(b *box) error {
	s := m.read(b)
	ctx, cancel := context.WithTimeout(m.ctx, time.Minute)
	defer cancel()
	runner, err := m.runner(ctx, s.record)
	if err != nil {
		return err
	}
	m.update(b, func(s *status) { s.session, s.usage = nil, nil })
	if s.session != nil {
		grace, cancel := context.WithTimeout(ctx, 3*time.Second)
		_ = s.session.Call(grace, link.OpShutdown, nil, nil) // a courtesy; the engine has the last word
		cancel()
		s.session.Close()
	}
	if err = runner.Stop(ctx, containerName(s.record)); err != nil {
		go m.reconcile(b, func() {})
	}
	return err
}

// windUp runs once no process of a sandbox's is left.
func (m *Manager) windUp(b *box) {
	m.endDisk(b)
	m.endNetwork(b)
	m.noteMoves(b)
	m.endGit(b)
	m.endWork(b)
	m.interruptSetup(b)
}

func (m *Manager) markStopped(b *box) error {
	m.windUp(b)
	if begun, err := m.vanish(b); begun {
		return err
	}
	m.setState(b, api.Stopped, nil)
	return m.save(b, func(r *store.Sandbox) { r.Phase, r.Restarting = store.Stopped, false })
}

// StopAll stops every sandbox, and gives up those that are being created.
func (m *Manager) StopAll() error {
	boxes := m.all()
	errs := make([]error, len(boxes))
	var stops sync.WaitGroup
	for i, b := range boxes {
		s := m.read(b)
		if s.abort != nil {
			s.abort()
		}
		stops.Go(func() {
			if _, err := m.Stop(s.record.Name); !api.HasCode(err, api.CodeNotFound) {
				errs[i] = err
			}
		})
	}
	stops.Wait()
	return errors.Join(errs...)
}
