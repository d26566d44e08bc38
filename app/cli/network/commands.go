// Package network has the commands for the hosts that a sandbox reaches and the ports that it serves.
package network

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{
		flags.Parent("net", "Allow and deny hosts, and see which were wanted",
			hostRuleCommand(c, api.Allow), hostRuleCommand(c, api.Deny), hostRuleListCommand(c), hostRuleRemoveCommand(c), trafficCommand(c)),
		portsCommand(c),
	}
}
