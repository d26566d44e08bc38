// Package tasks has the commands that start a task, update it from its base, and land it.
package tasks

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{taskCommand(c), tasksCommand(c), updateCommand(c), landCommand(c)}
}
