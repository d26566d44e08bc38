// Package projectsetup has the commands for a project's paddock.toml and its set-up, puts the question about them, and shows the output.
package projectsetup

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{initCommand(c), projectSetupCommand(c)}
}
