package serve

import (
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
	"paddock/assets/service"
	"paddock/backend/service/program"
)

func serviceOf(c *session.Session) program.Service {
	return program.Service{Home: c.Home(), Paddock: c.Program, Release: c.Release, Packed: service.Packed}
}

// helperCommand is a released command that paddock-service now runs.
func helperCommand(c *session.Session, name string, arguments int) *cobra.Command {
	return &cobra.Command{Use: name, Hidden: true, Args: cobra.ExactArgs(arguments), RunE: func(cmd *cobra.Command, args []string) error {
		return serviceOf(c).Become(cmd.Context(), append([]string{name}, args...)...)
	}}
}
