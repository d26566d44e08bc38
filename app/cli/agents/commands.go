// Package agents has the commands that install agents and give them keys, your set-up and MCP servers.
package agents

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{agentCommand(c), mcpServerCommand(c)}
}
