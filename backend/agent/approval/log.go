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

func (q *Queue) log(request Request, result resolution) (int64, error) {
	// The names alone: the values may be keys.
	subject := strings.Join(append(slices.Sorted(maps.Keys(request.Env)), request.Subject), "=… ")
	if request.Kind == api.KindURL { // a login's query holds its secrets
		subject, _, _ = strings.Cut(subject, "?")
	}
	var output string
	if request.Followed && result.outcome == api.Allowed {
		output = "Paddock's service ended before the command did." // stays only if Finish never comes
	}
	entry, err := q.store.AddActivity(api.Activity{
		Time: time.Now(), Sandbox: request.Sandbox, Kind: request.Kind, Subject: subject, Cwd: request.Cwd,
		Requester: request.Requester, Outcome: result.outcome, DecidedBy: result.by, Reason: result.reason, Output: output,
	})
	q.updateLog(func() {})
	return entry, err
}

func (q *Queue) updateLog(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	q.revisions.Activity++
	q.changed()
}

// Output marks an entry's command as running, and adds to its output.
func (q *Queue) Output(entry int64, text string) {
	q.updateLog(func() { q.output[entry] = tail(q.output[entry]+text, liveOutput) })
}

// Finish records how an entry's command ended. The exit code is nil if it was cut short.
func (q *Queue) Finish(entry int64, exitCode *int) {
	q.mu.Lock()
	output := q.output[entry]
	q.mu.Unlock()
	if err := q.store.FinishActivity(entry, exitCode, tail(output, keptOutput)); err != nil {
		slog.Error("a command's result was not logged", "error", err)
	}
	q.updateLog(func() { delete(q.output, entry) })
}

// Interrupt records why an entry's command was cut short.
func (q *Queue) Interrupt(entry int64, why string) {
	q.Output(entry, why)
	q.Finish(entry, nil)
}

func tail(text string, size int) string {
	return strings.ToValidUTF8(text[max(0, len(text)-size):], "")
}

// Activity lists entries of the log, newest first.
func (q *Queue) Activity(query store.ActivityQuery) ([]api.Activity, error) {
	// Before the log is read, or a command that ends in between would pass for interrupted.
	q.mu.Lock()
	outputs := maps.Clone(q.output)
	q.mu.Unlock()
	entries, err := q.store.Activity(query)
	for i, entry := range entries {
		if output, running := outputs[entry.ID]; running {
			entries[i].Running, entries[i].Output = true, output
		} else {
			entries[i].Interrupted = entry.Kind == api.KindCommand && entry.ExitCode == nil && entry.Output != ""
		}
	}
	return entries, err
}

// Revisions tells clients whether the log or the rules have changed.
func (q *Queue) Revisions() api.Revisions {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.revisions
}
