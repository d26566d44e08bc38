// Package setup has the commands that check and fix a computer, choose its engine and prepare its image.
package setup

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{flags.Engine(c, doctorCommand(c)), flags.Engine(c, setupCommand(c)), engineCommand(c)}
}
