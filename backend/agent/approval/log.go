package approval

import (
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/store"
)

// How much of a command's output its entry holds: while it runs, and for good.
const (
	liveOutput = 32 << 10
	keptOutput = 4 << 10
)

func (d *Desk) log(request Request, result settlement) (int64, error) {
	// The names alone: the values may be keys.
	subject := strings.Join(append(slices.Sorted(maps.Keys(request.Env)), request.Subject), "=… ")
	if request.Kind == api.KindURL { // a login's query holds its secrets
		subject, _, _ = strings.Cut(subject, "?")
	}
	entry, err := d.store.AddActivity(api.Activity{
		Time: time.Now(), Sandbox: request.Sandbox, Kind: request.Kind, Subject: subject, Cwd: request.Cwd,
		Requester: request.Requester, Outcome: result.outcome, DecidedBy: result.by, Reason: result.reason,
	})
	d.updateLog(func() {})
	return entry, err
}

func (d *Desk) updateLog(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
	d.revisions.Activity++
	d.changed()
}

// Output marks an entry's command as running, and adds to its output.
func (d *Desk) Output(entry int64, text string) {
	d.updateLog(func() { d.output[entry] = tail(d.output[entry]+text, liveOutput) })
}

// Finish records how an entry's command ended. The exit code is nil if it was cut short.
func (d *Desk) Finish(entry int64, exitCode *int) {
	d.mu.Lock()
	output := d.output[entry]
	d.mu.Unlock()
	if err := d.store.FinishActivity(entry, exitCode, tail(output, keptOutput)); err != nil {
		slog.Error("a command's result was not logged", "error", err)
	}
	d.updateLog(func() { delete(d.output, entry) })
}

func tail(text string, size int) string {
	return strings.ToValidUTF8(text[max(0, len(text)-size):], "")
}

// Activity lists entries of the log, newest first.
func (d *Desk) Activity(query store.ActivityQuery) ([]api.Activity, error) {
	entries, err := d.store.Activity(query)
	d.mu.Lock()
	defer d.mu.Unlock()
	for i := range entries {
		if output, running := d.output[entries[i].ID]; running {
			entries[i].Running, entries[i].Output = true, output
		}
	}
	return entries, err
}

// Revisions tells clients whether the log or the rules have changed.
func (d *Desk) Revisions() api.Revisions {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.revisions
}
