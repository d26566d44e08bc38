// Package serve has the commands that run, open and quit the service, and the hidden ones that the service starts.
package serve

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{
		uiCommand(c), serveCommand(c), quitCommand(c), versionCommand(c),
		helperCommand(c, "host-guest", 1), helperCommand(c, "sftp-server", 0), helperCommand(c, "disk-gauge", 0),
	}
}
