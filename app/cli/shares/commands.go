// Package shares has the commands that add, move and remove a sandbox's folders.
package shares

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{withMove(c, shareCommand(c)), unshareCommand(c)}
}
