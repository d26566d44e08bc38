package agents

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

const (
	// These keep a guest from flooding the clients with news, and the disk with its log.
	statusPause, pausePerByte = 20 * time.Millisecond, time.Microsecond
	maxReason                 = 500
)

var (
	outcomes = []api.AgentOutcome{api.AgentDone, api.AgentFailed, api.AgentInterrupted}
	logKinds = []api.LogKind{api.LogPrompt, api.LogReply, api.LogTool, api.LogOutput, api.LogNotice}
	// validID cannot be taken for a flag.
	validID = regexp.MustCompile(`^\w[\w.-]{0,99}$`)
)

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
	for {
		var report link.AgentReport
		_, frame, err := stream.Receive()
		if err != nil || json.Unmarshal(frame, &report) != nil {
			return
		}
		// An agent that a stop has ended did not fail by itself.
		if report.Outcome == api.AgentFailed && (f.Sandbox.AwaitSteady(l.Context) != nil || l.Context.Err() != nil) {
			return
		}
		f.take(report)
		time.Sleep(statusPause + time.Duration(len(frame))*pausePerByte)
	}
}

// take changes the status and the queue in one step, so that between a prompt and its turn the agent never seems to have finished.
func (f *Feature) take(report link.AgentReport) {
	if report.State == "" {
		f.cutOff()
	}
	entries := slices.DeleteFunc(report.Log, func(entry api.AgentLogEntry) bool {
		return !slices.Contains(logKinds, entry.Kind) || !validID.MatchString(report.Guest)
	})
	logged := f.record(report.Guest, entries...)
	f.update(store.Terminals, func(status *api.AgentStatus, turns *store.Turns) {
		if logged(status, turns); report.More {
			return
		}
		if slices.Contains(states, report.State) {
			*status = statusOf(report, status.Activity)
		}
		if id := report.Conversation.ID; validID.MatchString(id) && (report.Conversation.Own || f.Runs.Load() > 0) {
			turns.Conversation = id
		}
		if len(turns.Prompts) > 0 && turns.Prompts[0].ID == report.Delivery.ID {
			turns.Prompts = slices.Clone(turns.Prompts)
			if turns.Prompts[0].Stalled = report.Delivery.Stalled; report.Delivery.Taken {
				turns.Prompts = turns.Prompts[1:]
			}
		}
	})
}

func statusOf(report link.AgentReport, activity string) api.AgentStatus {
	status := api.AgentStatus{State: report.State, Since: time.Now().UTC().Add(-max(report.Age, 0))}
	if status.Busy() {
		status.Activity = activity
	} else if slices.Contains(outcomes, report.Outcome) {
		status.Outcome, status.Reason = report.Outcome, oneLine(report.Reason, maxReason)
	}
	return status
}
