package desktop

import (
	"context"
	"errors"
	"log/slog"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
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
	inFront *atomic.Bool
	began   time.Time

	mu    sync.Mutex          // guards the rest
	board *notice.Board       // nil where the desktop has no notifications, and after the window's end
	needs map[string]turnNews // what each sandbox's agent last needed the person for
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
	n.board = notice.NewBoard(goruntime.GOOS, centre(ctx))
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

// show withdraws what is over before it sends what is new, since on Windows withdrawing takes all.
func (n *notifier) show(state api.State) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.board == nil {
		return
	}
	waiting := state.Approvals[:min(len(state.Approvals), maxShown)]
	turns, wanted := n.turns(state)
	news := slices.Concat(pauses(state.Sandboxes), turns)
	for _, notification := range news {
		wanted[notification.ID] = true
	}
	for _, approval := range waiting {
		wanted[notificationID(approval)] = true
	}
	n.board.Keep(func(id string) bool { return wanted[id] })
	for _, notification := range news {
		n.post(notification, false)
	}
	for _, approval := range waiting {
		n.post(request(approval, state.Sandboxes), true)
	}
}

// withdrawAll is for the window's end, after which no button would work and nothing would be withdrawn.
func (n *notifier) withdrawAll() {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.board != nil {
		n.board.Keep(func(string) bool { return false })
		n.board = nil
	}
}

// post sends a notification, unless it is up.
func (n *notifier) post(notification runtime.NotificationOptions, isRequest bool) {
	if n.board.Has(notification.ID) {
		return
	}
	n.board.Add(notification.ID, isRequest)
	send := runtime.SendNotification
	if notification.CategoryID != "" {
		send = runtime.SendNotificationWithActions
	}
	if err := send(n.ctx, notification); err != nil {
		slog.Warn("a notification was not shown", "error", err)
	}
}

// notificationID has the location, since a remote chooses its own ids.
func notificationID(approval api.Approval) string { return approval.Location + "/" + approval.ID }

func request(approval api.Approval, sandboxes []api.Sandbox) runtime.NotificationOptions {
	line, whole := client.Brief(approval)
	notification := runtime.NotificationOptions{
		ID: notificationID(approval), Title: client.Headline(approval, sandboxes), Body: strings.TrimSpace(line + "\n" + client.Place(approval)),
	}
	notification.Title, notification.Body = notice.Escape(goruntime.GOOS, notification.Title, notification.Body)
	if whole {
		notification.CategoryID = buttons(approval).ID
	}
	return notification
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
