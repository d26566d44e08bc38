package session

import (
	"os"

	"paddock/app/cli/internal/status"
	"paddock/app/cli/internal/terminal"
)

// showWaits has every slow call shown to a person who watches. Where output is piped, a pager may have the terminal.
func (c *Session) showWaits() {
	out := c.Out
	if !terminal.Is(out.Stdout) || !terminal.Is(out.Stderr) || os.Getenv("TERM") == "dumb" {
		return
	}
	out.Status = status.New(out.Stderr, func() int {
		if !terminal.InForeground() {
			return 0
		}
		return int(terminal.Size().Cols)
	})
	out.Stdout, out.Stderr, c.Calling = out.Status.Beside(out.Stdout), out.Status.Beside(out.Stderr), out.Status.Call
}
