package progress

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
)

// AnnounceApprovals prints a sandbox's requests as they come, and how to answer them.
func AnnounceApprovals(ctx context.Context, c *session.Session, name string) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	told := map[string]bool{}
	go c.Follow(ctx, func(state api.State) {
		for _, approval := range state.Approvals {
			if approval.Sandbox == name && !told[approval.ID] {
				told[approval.ID] = true
				c.Out.Note("%sAnswer with `paddock approve %s` or `paddock deny %[2]s`.", describe.Card(approval), approval.ID)
			}
		}
	}, func(error) {})
	return stop
}

// AnnouncePause tells whoever waits for a command that its sandbox is paused. A quick command costs nothing.
func AnnouncePause(ctx context.Context, c *session.Session, name string) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	timer := time.AfterFunc(time.Second, func() {
		told := false
		_ = c.Watch(ctx, func(state api.State) bool { // the command reports a lost connection
			at := slices.IndexFunc(state.Sandboxes, func(s api.Sandbox) bool { return strings.EqualFold(s.Name, name) && s.State == api.Paused })
			if at >= 0 && !told {
				fmt.Fprintf(c.Out.Stderr, "\r\npaddock: %s This waits until then.\r\n", state.Sandboxes[at].Reason)
			}
			told = at >= 0
			return true
		})
	})
	return func() {
		timer.Stop()
		cancel()
	}
}
