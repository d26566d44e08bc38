package desktop

import (
	"log/slog"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"paddock/backend/api"
)

// showPauses keeps one notification for each paused sandbox.
func (n *notifier) showPauses(sandboxes []api.Sandbox) {
	current := map[string]bool{}
	for _, sandbox := range sandboxes {
		id := "paused-" + sandbox.Location + "-" + sandbox.Name
		if sandbox.State != api.Paused || sandbox.PausedBy == "unprotected" { // that has a card
			continue
		}
		if current[id] = true; n.pauses[id] {
			continue
		}
		body := "It has reached its disk cap. Free space, or raise the cap."
		if sandbox.PausedBy == "full" {
			body = "It was filling the disk. It goes on once there is room."
		}
		notification := runtime.NotificationOptions{ID: id, Title: sandbox.Name + " is paused", Body: body}
		if err := runtime.SendNotification(n.ctx, notification); err != nil {
			slog.Warn("a notification was not shown", "error", err)
		}
	}
	for id := range n.pauses {
		if !current[id] {
			_ = runtime.RemoveNotification(n.ctx, id) // it may have expired
		}
	}
	n.pauses = current
}
