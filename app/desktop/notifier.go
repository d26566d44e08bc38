package desktop

import (
	"context"
	"errors"
	"log/slog"
	goruntime "runtime"
	"strings"
	"sync/atomic"
	"time"

	"github.com/wailsapp/wails/v2/pkg/runtime"

	"paddock/app/desktop/notice"
	"paddock/backend/api"
	"paddock/backend/client"
)

// More than this many at once would bury the desktop; the rest follow as these are answered.
const maxShown = 3

// notifier keeps one notification for each waiting request.
type notifier struct {
	ctx     context.Context
	raise   func()
	service *client.Client
	shown   map[string]bool // nil where the desktop has no notifications
	pauses  map[string]bool

	inFront *atomic.Bool
	began   time.Time
	needs   map[string]turnNews // what each sandbox's agent last needed the person for
}

func newNotifier(w *window, service *client.Client, inFront *atomic.Bool) *notifier {
	ctx := w.context()
	n := &notifier{ctx: ctx, raise: w.raise, service: service, inFront: inFront, began: time.Now(), needs: map[string]turnNews{}}
	err := runtime.InitializeNotifications(ctx)
	if err == nil {
		go runtime.RequestNotificationAuthorization(ctx) //nolint:errcheck // macOS asks the person, who may say no
		for _, kind := range []api.RequestKind{api.KindCommand, api.KindNetwork} {
			err = errors.Join(err, runtime.RegisterNotificationCategory(ctx, buttons(api.Approval{Kind: kind})))
		}
	}
	if err != nil {
		slog.Warn("there are no notifications", "error", err)
		return n
	}
	n.shown = map[string]bool{}
	runtime.OnNotificationResponse(ctx, n.respond)
	return n
}

// buttons are the answers on a request's notification. Requests that name them alike share a category.
func buttons(approval api.Approval) runtime.NotificationCategory {
	allow, deny := client.Choices(approval)
	return runtime.NotificationCategory{ID: allow, Actions: []runtime.NotificationAction{
		{ID: string(api.Allow), Title: allow}, {ID: string(api.Deny), Title: deny},
	}}
}

func (n *notifier) show(state api.State) {
	if n.shown == nil {
		return
	}
	n.showPauses(state.Sandboxes)
	n.showTurns(state)
	current := map[string]bool{}
	for _, approval := range state.Approvals[:min(len(state.Approvals), maxShown)] {
		if current[notificationID(approval)] = true; !n.shown[notificationID(approval)] {
			n.send(approval, state.Sandboxes)
		}
	}
	for id := range n.shown {
		if !current[id] {
			_ = runtime.RemoveNotification(n.ctx, id) // it may have expired
		}
	}
	n.shown = current
}

// notificationID has the location, since a remote chooses its own ids.
func notificationID(approval api.Approval) string { return approval.Location + "/" + approval.ID }

func (n *notifier) send(approval api.Approval, sandboxes []api.Sandbox) {
	line, whole := client.Brief(approval)
	notification := runtime.NotificationOptions{
		ID: notificationID(approval), Title: client.Headline(approval, sandboxes), Body: strings.TrimSpace(line + "\n" + client.Place(approval)),
	}
	notification.Title, notification.Body = notice.Escape(goruntime.GOOS, notification.Title, notification.Body)
	send := runtime.SendNotification
	if whole {
		send, notification.CategoryID = runtime.SendNotificationWithActions, buttons(approval).ID
	}
	if err := send(n.ctx, notification); err != nil {
		slog.Warn("a notification was not shown", "error", err)
	}
}

func (n *notifier) respond(result runtime.NotificationResult) {
	verdict := api.Verdict(result.Response.ActionIdentifier)
	if verdict != api.Allow && verdict != api.Deny {
		// On Linux, Wails reports a dismissal as a click too.
		if result.Error == nil {
			n.raise()
		}
		return
	}
	location, id, _ := strings.Cut(result.Response.ID, "/")
	if _, err := n.service.At(location).Answer(n.ctx, id, api.Answer{Verdict: verdict}); err != nil {
		slog.Warn("an answer came too late", "error", err)
	}
}
