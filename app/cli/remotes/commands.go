// Package remotes has the commands that connect to servers and, on a server, pair devices.
package remotes

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{remoteCommand(c), pairCommand(c), devicesCommand(c), tunnelCommand(c)}
}
