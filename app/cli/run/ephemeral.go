package run

import (
	"context"
	"slices"
	"time"

	"paddock/app/cli/internal/describe"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

// turnLag is how long the status may still show the turn of a run that has ended.
const turnLag = 3 * time.Second

// endEphemeral stops a sandbox whose one run is over, which removes it unless it holds work. One that another run is using stays.
func endEphemeral(ctx context.Context, c *session.Session, name string) {
	ctx = context.WithoutCancel(ctx) // also after Ctrl-C
	lag, cancel := context.WithTimeout(ctx, turnLag)
	defer cancel()
	busy := false
	_ = untilDone(lag, c, func() (bool, error) { // the stop reports a failure
		sandbox, err := c.Sandbox(ctx, name)
		busy = sandbox.AgentStatus.Busy()
		return !busy, err
	})
	terminals, _ := c.Terminals(ctx, name)
	if busy || slices.ContainsFunc(terminals, func(terminal api.Terminal) bool { return !terminal.Ended }) {
		c.Out.Note("%s is still in use, so it stays until it stops.", name)
		return
	}
	sandbox, err := c.Stop(ctx, name)
	if err != nil && !api.HasCode(err, api.CodeNotFound) {
		c.Out.Note("%s was not removed. %s", name, visible.Text(err.Error()))
	}
	describe.NoteStop(c.Out, sandbox)
}
