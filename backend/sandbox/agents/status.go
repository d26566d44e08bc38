package agents

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/sandbox"
)

// statusPause keeps a guest from flooding the clients with news.
const statusPause = 20 * time.Millisecond

// states are in the order in which they concern the person.
var states = []api.AgentState{api.AgentFinished, api.AgentWorking, api.AgentWaiting}

// statuses holds what each of a sandbox's agents last reported, by who reported it.
type statuses struct {
	mu       sync.Mutex
	reported map[string]api.AgentStatus
}

// set notes a status, or with no state forgets that source.
func (a *statuses) set(source string, status api.AgentStatus) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.reported == nil {
		a.reported = map[string]api.AgentStatus{}
	}
	if old, known := a.reported[source]; known && old.Busy() == status.Busy() && status.Since.IsZero() {
		status.Since = old.Since
	}
	if status.Since.IsZero() {
		status.Since = time.Now().UTC()
	}
	if a.reported[source] = status; status.State == "" {
		delete(a.reported, source)
	}
}

// foremost is the status that most concerns the person, and of those the newest. It is nil until an agent has had a turn.
func (a *statuses) foremost() (first *api.AgentStatus) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, status := range a.reported {
		if first == nil || slices.Index(states, status.State) > slices.Index(states, first.State) ||
			status.State == first.State && status.Since.After(first.Since) {
			first = &status
		}
	}
	return first
}

// Busy reports whether an agent is in a turn.
func (f *Feature) Busy() bool { return f.status.foremost().Busy() }

// Report notes what an agent that runs in the service is doing. Source tells it from the others.
func (f *Feature) Report(source string, state api.AgentState) {
	f.status.set(source, api.AgentStatus{State: state})
	f.Sandbox.Announce()
}

// Linked follows the terminal agents for as long as the link lasts. The guest remembers their status, so it outlives the service.
func (f *Feature) Linked(_ context.Context, l *sandbox.Link) error {
	if f.Sandbox.Can().Contain {
		go f.follow(l)
	}
	return nil
}

func (f *Feature) follow(l *sandbox.Link) {
	stream, err := l.Open(link.OpAgent, nil)
	if err != nil {
		return
	}
	defer stream.Close()
	for ; ; time.Sleep(statusPause) {
		var report link.AgentReport
		if _, frame, err := stream.Receive(); err != nil || json.Unmarshal(frame, &report) != nil {
			return
		}
		status := api.AgentStatus{Since: time.Now().UTC().Add(-max(report.Age, 0))}
		if slices.Contains(states, report.State) {
			status.State = report.State
		}
		f.status.set("terminals", status)
		f.Sandbox.Announce()
	}
}
