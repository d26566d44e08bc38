package sandbox

import (
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/store"
	"paddock/backend/text/quantity"
)

// amendLifetime removes nothing itself: a stopped sandbox that becomes ephemeral goes at the next stop or quit.
func amendLifetime(lifetime store.Lifetime, change api.ChangeLifetime) (store.Lifetime, error) {
	if change.Ephemeral != nil && *change.Ephemeral != lifetime.Ephemeral {
		lifetime.Ephemeral, lifetime.StopNote = *change.Ephemeral, ""
	}
	if change.Idle == "" {
		return lifetime, nil
	}
	limit, err := quantity.Duration(change.Idle)
	lifetime.IdleSeconds = int64(limit / time.Second)
	return lifetime, err
}

func describeLifetime(s status) api.Lifetime {
	lifetime := api.Lifetime{Ephemeral: s.record.Ephemeral, Removed: s.removed}
	if limit := idleLimit(s.record); limit > 0 {
		lifetime.Idle = quantity.Time(limit)
	}
	if s.state == api.Stopped {
		lifetime.StopNote = s.record.StopNote
	}
	return lifetime
}

// vanish removes an ephemeral sandbox that no longer runs, or notes why it stays. It reports
// whether the removal has begun, which the next service would finish. The caller holds b.busy.
func (m *Manager) vanish(b *box) (begun bool, err error) {
	record := m.read(b).record
	if !record.Ephemeral || len(movedOf(record)) > 0 { // its undo would go with it
		return false, nil
	}
	if work := m.spareWork(record, record.Folders, false); work != nil {
		const stays = "It is ephemeral, but was not removed. "
		earlier, _, _ := strings.Cut(record.StopNote, stays)
		note := stays + api.AsError(work).Message + " Once that is applied, it goes at the next stop or quit."
		return false, m.save(b, func(r *store.Sandbox) { r.StopNote = strings.TrimSpace(strings.TrimSpace(earlier) + " " + note) })
	}
	m.setState(b, api.Stopped, nil)
	// After a reboot its engine may sleep on, and is not woken for this.
	if err = m.discard(b); api.HasCode(err, api.CodeNoEngine) {
		if err = m.abandon(record, 0); err == nil {
			err = m.forget(m.ctx, b)
		}
	}
	if begun = m.read(b).record.Phase == store.Removing; begun && err != nil {
		go m.reconcile(b, func() {})
	}
	return begun, err
}
