package idle

import (
	"context"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

// hasJob reports whether a command runs in the foreground of one of a guest's terminals.
// A guest that cannot say is taken to be at work.
func hasJob(ctx context.Context, session *link.Session) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var terminals []api.Terminal
	err := session.Call(ctx, link.OpTerminals, nil, &terminals)
	return err != nil || slices.ContainsFunc(terminals, func(terminal api.Terminal) bool { return terminal.Busy })
}
