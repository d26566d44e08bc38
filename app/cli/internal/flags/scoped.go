package flags

import (
	"fmt"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
)

// Scoped takes a sandbox's name, or --global in its place, and then that many more arguments.
func Scoped(
	c *session.Session, use, short string, more int, run func(cmd *cobra.Command, sandbox string, args []string) error,
) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, ValidArgsFunction: c.CompleteSandbox}
	global := cmd.Flags().Bool("global", false, "for every sandbox, in place of a NAME")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *global {
			return cobra.ExactArgs(more)(cmd, args)
		}
		if len(args) > 0 && args[0] == "" { // an unset variable must not make a global rule
			return fmt.Errorf("the sandbox's name is empty; use --global for every sandbox")
		}
		return cobra.ExactArgs(more+1)(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *global {
			return run(cmd, "", args)
		}
		return run(cmd, args[0], args[1:])
	}
	return cmd
}
