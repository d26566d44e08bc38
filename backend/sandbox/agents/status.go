package agents

import (
	"cmp"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/store"
)

// states are in the order in which they concern the person.
var states = []api.AgentState{api.AgentFinished, api.AgentWorking, api.AgentWaiting}

// statuses holds what each of a sandbox's agents last reported, by its source.
type statuses struct {
	mu       sync.Mutex // is held until the record has the result
	reported map[string]api.AgentStatus
}

// foremost is the source whose status most concerns the person, and of those the newest.
func (a *statuses) foremost() (first string) {
	for source, status := range a.reported {
		best := a.reported[first]
		if slices.Index(states, status.State) > slices.Index(states, best.State) || status.State == best.State && status.Since.After(best.Since) {
			first = source
		}
	}
	return first
}

func failed(reason string) api.AgentStatus {
	return api.AgentStatus{State: api.AgentFinished, Since: time.Now().UTC(), Outcome: api.AgentFailed, Reason: reason}
}

// update changes the status of one source, and in the same step more of the record.
func (f *Feature) update(source string, edit func(*api.AgentStatus, *store.Turns)) {
	f.status.mu.Lock()
	defer f.status.mu.Unlock()
	if f.status.reported == nil {
		f.status.reported = map[string]api.AgentStatus{}
	}
	lasting := false
	f.Sandbox.Note(func(r *store.Sandbox) {
		before, status := r.Turns, f.status.reported[source]
		if edit(&status, &r.Turns); status.State != "" {
			f.status.reported[source] = status
		}
		first := f.status.foremost()
		r.Status, r.StatusOf = f.status.reported[first], first
		maps.DeleteFunc(f.status.reported, func(other string, status api.AgentStatus) bool { return other != first && !status.Busy() })
		lasting = r.Status.State != before.Status.State || r.Status.Outcome != before.Status.Outcome || r.Status.Reason != before.Status.Reason ||
			r.Conversation != before.Conversation || r.LastPrompt != before.LastPrompt || len(r.Prompts) != len(before.Prompts)
	})
	if !lasting {
		return
	}
	if err := f.Sandbox.Save(func(*store.Sandbox) {}); err != nil && !f.Sandbox.Status().Removed {
		slog.Warn("an agent's status is not stored", "sandbox", f.Sandbox.Name, "error", err)
	}
}

// record adds to the log, and returns what brings a status up to date with that.
func (f *Feature) record(guest string, entries ...api.AgentLogEntry) func(*api.AgentStatus, *store.Turns) {
	if f.Sandbox.Record().Phase == store.Removing {
		entries = nil // or its folder would be made anew
	}
	added, err := f.log().add(guest, entries...)
	if err != nil {
		slog.Warn("an agent's log is not stored", "sandbox", f.Sandbox.Name, "error", err)
	}
	return func(status *api.AgentStatus, turns *store.Turns) {
		for _, entry := range added {
			if status.Activity = activityAfter(status.Activity, entry); entry.Kind == api.LogPrompt {
				turns.LastPrompt = entry.Text[:min(len(entry.Text), api.MaxPrompt)]
			}
		}
	}
}

// Log returns a page of the log's entries that follow one.
func (f *Feature) Log(after int64) ([]api.AgentLogEntry, error) { return f.log().after(after) }

// Busy reports whether an agent is in a turn.
func (f *Feature) Busy() bool { return new(f.Sandbox.Record().Status).Busy() }

// ChatLogs notes an entry of a turn of the built-in agent, which begins with its prompt.
func (f *Feature) ChatLogs(conversation string, entry api.AgentLogEntry) {
	logged := f.record("", entry)
	f.update(conversation, func(status *api.AgentStatus, turns *store.Turns) {
		if entry.Kind == api.LogPrompt {
			*status = api.AgentStatus{State: api.AgentWorking, Since: time.Now().UTC()}
		}
		logged(status, turns)
	})
}

// ChatEnds notes the end of that turn.
func (f *Feature) ChatEnds(conversation string, outcome api.AgentOutcome, reason string) {
	if reason != "" {
		f.record("", api.AgentLogEntry{Kind: api.LogNotice, Text: reason})
	}
	f.update(conversation, func(status *api.AgentStatus, _ *store.Turns) {
		*status = api.AgentStatus{State: api.AgentFinished, Since: time.Now().UTC(), Outcome: outcome, Reason: oneLine(reason, maxReason)}
	})
}

// Loaded takes up the stored status. The built-in agent's turns have ended with the last service.
func (f *Feature) Loaded() {
	record := f.Sandbox.Record()
	f.status.reported = map[string]api.AgentStatus{}
	if record.StatusOf != "" {
		f.status.reported[record.StatusOf] = record.Status
	}
	if record.Status.Busy() && record.StatusOf != store.Terminals {
		f.ChatEnds(record.StatusOf, api.AgentFailed, "Paddock's service ended in the middle of this turn.")
	}
}

// Stopped has the agent's next start take up its conversation.
func (f *Feature) Stopped(bool) {
	f.Sandbox.Note(func(r *store.Sandbox) { r.Resume = r.Resume || r.Conversation != "" || r.StatusOf == store.Terminals })
	f.cutOff()
}

// cutOff fails a terminal agent's turn whose guest is gone.
func (f *Feature) cutOff() {
	reason := cmp.Or(f.Sandbox.Record().StopNote, "The sandbox stopped in the middle of this turn.")
	f.update(store.Terminals, func(status *api.AgentStatus, _ *store.Turns) {
		if status.Busy() {
			*status = failed(reason)
			f.record("", api.AgentLogEntry{Kind: api.LogNotice, Text: reason})
		}
	})
}
