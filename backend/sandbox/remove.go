package sandbox

import (
	"context"
	"os"

	"paddock/backend/api"
	"paddock/backend/store"
)

// Remove deletes a sandbox with its home. Shared folders stay, and so does a workspace that holds anything.
// Unless forced, it refuses while a copy holds work that is not applied, and while its engine is away.
func (m *Manager) Remove(name string, force bool) error {
	b, err := m.find(name)
	if err != nil {
		return err
	}
	if abort := m.read(b).abort; abort != nil {
		abort()
	}
	b.busy.Lock()
	defer b.busy.Unlock()
	if m.read(b).removed {
		return nil
	}
	record := m.read(b).record
	if !force {
		err = m.stopAndCheck(b)
	}
	if err == nil {
		err = m.discard(b)
	}
	if !api.HasCode(err, api.CodeNoEngine) {
		return err
	}
	if !force {
		return api.AsError(err).Then("%s Or add --force, and Paddock removes the container when the engine is back.", api.AsError(err).Next)
	}
	if err := m.abandon(record, 0); err != nil {
		return err
	}
	m.disconnect(b)
	return m.forget(m.ctx, b)
}

// stopAndCheck refuses while a copy holds work. Only a look at a stopped sandbox is final,
// but the first spares one that would stay anyway from being stopped. The caller holds b.busy.
func (m *Manager) stopAndCheck(b *box) error {
	record := m.read(b).record
	if record.Phase == store.Removing {
		return nil // what is left of its copies is no one's work
	}
	_ = m.wake(m.ctx, record) // what follows tells if the engine is still away
	if err := m.spareWork(record, record.Folders, false); err != nil {
		return err
	}
	if record.Phase != store.Started || len(m.copiesOf(record, writable(record.Folders))) == 0 {
		return nil
	}
	defer m.unsettle(b)()
	if err := m.halt(b); err != nil {
		return err
	}
	m.windUp(b)
	m.setState(b, api.Stopped, nil)
	work := m.spareWork(record, record.Folders, false)
	const note = "It was stopped to be removed, and stays for work that was saved at the last moment."
	err := m.save(b, func(r *store.Sandbox) {
		if r.Phase, r.Restarting = store.Stopped, false; work != nil {
			r.StopNote = note
		}
	})
	if work == nil {
		return err
	}
	refusal := *api.AsError(work)
	refusal.Message += " That was saved as the removal began, so the sandbox is now stopped."
	return refusal.Then("%s `paddock start %s` starts it again.", refusal.Next, record.Name)
}

// discard deletes all that belongs to a sandbox. The record goes last, so that
// the next service finishes the job if this one cannot. The caller holds b.busy.
func (m *Manager) discard(b *box) error {
	ctx, cancel := context.WithTimeout(m.ctx, engineTimeout)
	defer cancel()
	record := m.read(b).record
	runner, err := m.runner(ctx, record)
	if err != nil {
		return err
	}
	if err := m.markRemoving(b); err != nil {
		return err
	}
	m.disconnect(b)
	if err := runner.Remove(ctx, containerName(record)); err != nil {
		m.setState(b, api.Failed, err)
		return err
	}
	return m.forget(ctx, b)
}

// markRemoving lets a removal go on that a full disk keeps from being stored, since it is what makes room.
func (m *Manager) markRemoving(b *box) error {
	err := m.save(b, func(r *store.Sandbox) { r.Phase = store.Removing })
	if !store.DiskFull(err) {
		return err
	}
	m.update(b, func(s *status) { s.record.Phase = store.Removing })
	return nil
}

// forget deletes what the service keeps of a sandbox.
func (m *Manager) forget(ctx context.Context, b *box) error {
	if err := m.markRemoving(b); err != nil {
		return err
	}
	record := m.read(b).record
	m.endDisk(b)
	m.endGit(b)
	m.historyOf(record).Retire(ctx)
	if err := m.dropCopies(record, record.Folders); err != nil {
		return err
	}
	m.setupLog(b).Discard()
	if err := os.RemoveAll(m.folder(record)); err != nil {
		return err
	}
	_ = os.Remove(m.workspace(record)) // fails, as it should, unless it is empty
	if err := m.parts.Vault.Revoke(record.Name); err != nil {
		return err
	}
	if err := m.parts.Store.DeleteSandbox(record.Name); err != nil {
		return err
	}
	m.parts.Desk.Forget(record.Name)
	m.forgetNetwork(b)
	m.unlist(b)
	m.clearPrivate(record)
	return nil
}
