package desktop

import (
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"paddock/app/desktop/notice"
	"paddock/backend/api"
)

// SetInFront is how the page tells whether its window has the keyboard. Wails has no way to ask.
func (b *Bridge) SetInFront(inFront bool) { b.inFront.Store(inFront) }

// turnNews is what was last seen of a sandbox's agent.
type turnNews struct {
	id, title     string // the id of its notification, if it has one
	over, stopped bool
}

// turns tells of each agent that has just finished, failed or asked a question, unless the window shows that already.
// It also returns the ids of the earlier notifications that still hold.
func (n *notifier) turns(state api.State) (news []runtime.NotificationOptions, lasting map[string]bool) {
	lasting = map[string]bool{}
	for _, sandbox := range state.Sandboxes {
		key := sandbox.Location + "/" + sandbox.Name
		before, seen := n.needs[key]
		if sandbox.AgentStatus == nil { // also for a moment, while a new service reconnects
			lasting[before.id] = true
			continue
		}
		need := notice.Turn(sandbox, state.Approvals)
		// An outcome outlasts a stop, and is no news when the sandbox runs again.
		stale := before.over && before.stopped && !sandbox.AgentStatus.Busy()
		now := turnNews{title: need, over: !sandbox.AgentStatus.Busy(), stopped: sandbox.State != api.Running}
		switch {
		case need == before.title || stale || !seen && sandbox.AgentStatus.Since.Before(n.began):
			now.id, lasting[before.id] = before.id, true
		case need != "" && !n.inFront.Load():
			now.id = "turn:" + key + ":" + need
			news = append(news, runtime.NotificationOptions{ID: now.id, Title: need})
		}
		n.needs[key] = now
	}
	return news, lasting
}
