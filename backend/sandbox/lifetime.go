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

func describeLifetime(status Status) api.Lifetime {
	lifetime := api.Lifetime{Ephemeral: status.Record.Ephemeral, Resumed: status.Record.Resumed, Removed: status.Removed}
	if seconds := status.Record.IdleSeconds; seconds > 0 {
		lifetime.Idle = quantity.Time(time.Duration(seconds) * time.Second)
	}
	if status.State == api.Stopped {
		lifetime.StopNote = status.Record.StopNote
	}
	return lifetime
}

// removeIfEphemeral removes such a sandbox once it no longer runs, or notes why it stays.
// It reports whether the removal has begun, which the next service would finish.
func (v *Supervisor) removeIfEphemeral() (begun bool, err error) {
	record := v.Record()
	if !record.Ephemeral || len(record.MovedFolders()) > 0 { // their undo would go with it
		return false, nil
	}
	if _, work := v.CheckRemove(); work != nil {
		const stays = "It is ephemeral, but was not removed. "
		earlier, _, _ := strings.Cut(record.StopNote, stays)
		note := stays + api.AsError(work).Message + " Once that is applied, it goes at the next stop or quit."
		return false, v.Save(func(r *store.Sandbox) { r.StopNote = strings.TrimSpace(strings.TrimSpace(earlier) + " " + note) })
	}
	v.setState(api.Stopped, nil)
	// After a reboot its engine may sleep on, and is not woken for this.
	if err = v.discard(); api.HasCode(err, api.CodeNoEngine) {
		err = v.abandon()
	}
	if begun = v.Record().Phase == store.Removing; begun && err != nil {
		v.doubt(0)
	}
	return begun, err
}
