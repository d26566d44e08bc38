package chat

import (
	"errors"
	"strings"
	"time"

	"paddock/backend/api"
)

// Reporter is for Sandboxes that keep a status and a log of their agents.
type Reporter interface {
	// Logs is given each entry of a turn, the prompt first, and Ends is called after the last.
	Logs(name, conversation string, entry api.AgentLogEntry)
	Ends(name, conversation string, outcome api.AgentOutcome, reason string)
}

// report tells of a turn that has just begun, until end is called.
func (u *turn) report() (end func(cause error)) {
	reporter, listens := u.parts.Sandboxes.(Reporter)
	if !listens {
		return func(error) {}
	}
	log := &turnLog{next: u.describe().Turn, add: func(entry api.AgentLogEntry) { reporter.Logs(u.sandbox.Name, u.id, entry) }}
	news, over, left := log.catchUp(u.liveChat, false), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(left)
		for {
			select {
			case <-news:
				news = log.catchUp(u.liveChat, false)
				time.Sleep(updateSpacing)
			case <-over:
				return
			}
		}
	}()
	return func(cause error) {
		close(over)
		<-left
		log.catchUp(u.liveChat, true)
		switch {
		case cause == nil:
			reporter.Ends(u.sandbox.Name, u.id, api.AgentDone, "")
		case errors.Is(cause, errStopped):
			reporter.Ends(u.sandbox.Name, u.id, api.AgentInterrupted, "The turn was interrupted.")
		default:
			reporter.Ends(u.sandbox.Name, u.id, api.AgentFailed, api.AsError(cause).Error())
		}
	}
}

// turnLog makes entries of a turn's items, each once it is whole.
type turnLog struct {
	add  func(api.AgentLogEntry)
	next int
	// begun is true if the next item is a call whose start has its entry.
	begun bool
}

func (l *turnLog) catchUp(t *liveChat, over bool) (news <-chan struct{}) {
	t.mu.Lock()
	var items []api.ChatItem
	for _, item := range t.items[min(l.next, len(t.items)):] {
		items = append(items, item.ChatItem)
	}
	news = t.news
	t.mu.Unlock()
	for i, item := range items {
		switch call := item.Call; {
		case item.Kind == api.ItemPrompt:
			l.add(api.AgentLogEntry{Kind: api.LogPrompt, Text: item.Text})
		case item.Kind == api.ItemCall:
			if !l.begun && call.State != api.CallQueued {
				l.begun = true
				l.add(api.AgentLogEntry{Kind: api.LogTool, Tool: call.Tool, Text: call.Subject})
			}
			if !call.State.Over() && !over {
				return news
			}
			if l.begun && (call.Tool == "exec" || call.State != api.CallDone) {
				l.add(api.AgentLogEntry{Kind: api.LogOutput, Text: strings.ToValidUTF8(call.Output[max(0, len(call.Output)-api.MaxLogOutput):], "")})
			}
		case i == len(items)-1 && !over:
			return news
		case item.Kind == api.ItemText && item.Text != "":
			l.add(api.AgentLogEntry{Kind: api.LogReply, Text: item.Text})
		}
		l.next, l.begun = l.next+1, false
	}
	return news
}
