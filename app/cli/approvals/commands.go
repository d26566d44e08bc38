// Package approvals has the commands that answer requests, edit the rules for commands, and list what was decided.
package approvals

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{approvalsCommand(c), approveCommand(c), denyCommand(c), policyCommand(c), activityCommand(c)}
}
