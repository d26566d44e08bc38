// Package secrets has the commands that store keys and grant them to sandboxes.
package secrets

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{secretCommand(c)}
}
