// Package files has the commands that list a sandbox's files, and copy them in and out.
package files

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{
		flags.Parent("files", "List a sandbox's files, and copy them in and out", filesLsCommand(c), filesPutCommand(c), filesGetCommand(c)),
	}
}
