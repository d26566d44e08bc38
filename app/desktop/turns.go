package desktop

import (
	"log/slog"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"paddock/app/desktop/notice"
	"paddock/backend/api"
)

// SetInFront is how the page tells whether its window has the keyboard. Wails has no way to ask.
func (b *Bridge) SetInFront(inFront bool) { b.inFront.Store(inFront) }

// turnNews is what was last seen of a sandbox's agent.
type turnNews struct {
	title         string
	over, stopped bool
}

func turnNotificationID(sandbox string) string { return "turn:" + sandbox }

// showTurns tells of each agent that has just finished, failed or asked a question, unless the window shows that already.
func (n *notifier) showTurns(state api.State) {
	for _, sandbox := range state.Sandboxes {
		if sandbox.AgentStatus == nil {
			continue // also for a moment, while a new service reconnects
		}
		key := sandbox.Location + "/" + sandbox.Name
		need := notice.Turn(sandbox, state.Approvals)
		before, seen := n.needs[key]
		// An outcome outlasts a stop, and is no news when the sandbox runs again.
		stale := before.over && before.stopped && !sandbox.AgentStatus.Busy()
		n.needs[key] = turnNews{title: need, over: !sandbox.AgentStatus.Busy(), stopped: sandbox.State != api.Running}
		if need == before.title || stale || !seen && sandbox.AgentStatus.Since.Before(n.began) {
			continue
		}
		_ = runtime.RemoveNotification(n.ctx, turnNotificationID(key)) // there may be none
		if need == "" || n.inFront.Load() {
			continue
		}
		options := runtime.NotificationOptions{ID: turnNotificationID(key), Title: need}
		if err := runtime.SendNotification(n.ctx, options); err != nil {
			slog.Warn("a notification was not shown", "error", err)
		}
	}
}
