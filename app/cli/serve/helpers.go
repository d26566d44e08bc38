package serve

import (
	"os"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
	"paddock/backend/engine/host"
	"paddock/backend/guest"
	"paddock/backend/guest/sftp"
	"paddock/backend/link"
	"paddock/backend/sandbox/diskcap"
)

func diskGaugeCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{Use: diskcap.GaugeCommand, Hidden: true, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return diskcap.Gauge(cmd.Context(), c.In.Stdin, c.Out.Stdout)
	}}
}

func hostGuestCommand() *cobra.Command {
	return &cobra.Command{Use: host.GuestCommand + " SOCKET", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return guest.ServeHost(cmd.Context(), args[0])
		}}
}

// sftpCommand is for a guest with host isolation, which is this program.
func sftpCommand() *cobra.Command {
	return &cobra.Command{Use: link.SFTPCommand, Hidden: true, Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
		return sftp.Serve(os.Stdin, os.Stdout)
	}}
}
