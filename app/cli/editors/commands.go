// Package editors has the commands that let ssh, and editors that use it, into a sandbox.
package editors

import (
	"os"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
	"paddock/backend/editor/sshconfig"
)

// Commands returns the top-level commands of this package.
func Commands(c *session.Session) []*cobra.Command {
	return []*cobra.Command{openCommand(c), sshCommand(c), configCommand(c), proxyCommand(c)}
}

func sshFiles(c *session.Session) (sshconfig.Files, error) {
	program, err := os.Executable()
	return sshconfig.Files{Home: c.Home(), Program: program}, err
}
