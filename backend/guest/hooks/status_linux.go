package hooks

import (
	"context"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

func (t *Turns) change(do func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	do()
	t.announce()
}

// InTurn is true while any agent has one.
func (t *Turns) InTurn() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.open) > 0
}

// Prompted returns when the agent in the sandbox's own agent terminal last took a prompt, if that has this device.
func (t *Turns) Prompted(device string) time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	if device != t.own {
		return time.Time{}
	}
	return t.prompted
}

// Adopt names the device of the terminal in which the sandbox's own agent is about to start.
func (t *Turns) Adopt(device string) { t.change(func() { t.own, t.prompted = device, time.Time{} }) }

// Deliver notes how far a prompt has come.
func (t *Turns) Deliver(delivery link.Delivery) { t.change(func() { t.delivery = delivery }) }

// Done notes a run of the agent's that has ended well with no turn.
func (t *Turns) Done() {
	t.change(func() { t.ended, t.last = time.Now(), ending{outcome: api.AgentDone} })
}

// Notice adds words of Paddock's own to the log.
func (t *Turns) Notice(text string) {
	t.change(func() { t.log.add(api.LogNotice, "", head(text, 2*maxSubject)) })
}

// status comes with the entries of the log that follow one.
func (t *Turns) status(logged int64) (report link.AgentReport, changed <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.open) == 0 && !t.ended.IsZero() {
		report = link.AgentReport{State: api.AgentFinished, Age: time.Since(t.ended), Outcome: t.last.outcome, Reason: t.last.reason}
	}
	for _, open := range t.open {
		if report.Age = max(report.Age, time.Since(open.began)); open.waiting {
			report.State = api.AgentWaiting
		} else if report.State == "" {
			report.State = api.AgentWorking
		}
	}
	report.Guest, report.Delivery, report.Conversation = t.id, t.delivery, t.conversation
	report.Log, report.More = t.log.after(logged)
	return report, t.changed
}

// Follow sends the service the status, for as long as it listens.
func (t *Turns) Follow(stream *link.Stream) error {
	left := stream.UntilPeerLeaves(context.Background())
	for logged := int64(0); ; {
		report, changed := t.status(logged)
		if err := stream.SendJSON(api.ChannelStdout, report); err != nil {
			return err
		}
		if len(report.Log) > 0 {
			logged = report.Log[len(report.Log)-1].Seq
		}
		if report.More {
			continue
		}
		select {
		case <-changed:
		case <-left.Done():
			return nil
		}
	}
}
