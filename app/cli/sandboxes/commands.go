// Package sandboxes has the commands that create, list, change, start, stop and remove sandboxes.
package sandboxes

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return append(lifecycleCommands(c), createCommand(c), lsCommand(c), diskCommand(c), keepsFixed(c, setCommand(c)))
}
