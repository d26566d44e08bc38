package desktop

import (
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"paddock/backend/api"
)

// pauses has one notification for each paused sandbox.
func pauses(sandboxes []api.Sandbox) (notifications []runtime.NotificationOptions) {
	for _, sandbox := range sandboxes {
		id := "paused-" + sandbox.Location + "-" + sandbox.Name
		if sandbox.State != api.Paused || sandbox.PausedBy == "unprotected" { // that has a card
			continue
		}
		body := "It has reached its disk cap. Free space, or raise the cap."
		if sandbox.PausedBy == "full" {
			body = "It was filling the disk. It goes on once there is room."
		}
		notifications = append(notifications, runtime.NotificationOptions{ID: id, Title: sandbox.Name + " is paused", Body: body})
	}
	return notifications
}
