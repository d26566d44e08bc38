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

// AnnounceApprovals tells the person about a sandbox's requests while its agent
// has the terminal: in print, or else by the bell and the terminal's title.
func AnnounceApprovals(ctx context.Context, c *session.Session, name string, inPrint bool) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	told, titled := map[string]bool{}, false
	go c.Follow(ctx, func(state api.State) {
		waiting := slices.DeleteFunc(state.Approvals, func(a api.Approval) bool { return a.Sandbox != name })
		for _, approval := range waiting {
			switch {
			case told[approval.ID]:
			case inPrint:
				c.Out.Note("%sAnswer with `paddock approve %s` or `paddock deny %[2]s`.", describe.Card(approval), approval.ID)
			default:
				fmt.Fprintf(c.Out.Stderr, "\a\x1b]2;Waiting for you: paddock approve %s\a", approval.ID)
				titled = true
			}
			told[approval.ID] = true
		}
		if titled && len(waiting) == 0 {
			fmt.Fprintf(c.Out.Stderr, "\x1b]2;%s\a", name)
			titled = false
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
