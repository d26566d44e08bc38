// Package send has the command that sends edits and commits to a sandbox's copies.
package send

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{sendCommand(c)}
}
