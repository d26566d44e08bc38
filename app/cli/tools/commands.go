// Package tools has the commands that call a sandbox's tools, directly or over MCP.
package tools

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{toolCommand(c), mcpCommand(c)}
}
