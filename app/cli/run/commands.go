// Package run has the commands that start, steer and follow an agent or a program in a sandbox.
package run

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{
		runCommand(c), attachCommand(c), tellCommand(c), waitCommand(c), retryCommand(c), logsCommand(c), execCommand(c),
	}
}
