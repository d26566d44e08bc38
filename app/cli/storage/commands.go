// Package storage has the commands that list, save and remove what Paddock keeps on disk.
package storage

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{storageCommand(c), saveCommand(c), cleanCommand(c)}
}
