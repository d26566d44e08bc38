// Package projectsetup has the commands for the command that --setup gives a sandbox, and shows its output.
package projectsetup

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{projectSetupCommand(c)}
}
