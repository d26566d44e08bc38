// Package history has the commands that show, undo and apply the changes in a sandbox's folders.
package history

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{changesCommand(c), diffCommand(c), undoCommand(c), applyCommand(c), checkpointCommand(c), checkpointsCommand(c)}
}
