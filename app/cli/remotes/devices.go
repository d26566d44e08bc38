package remotes

import (
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
)

func pairCommand(c *session.Session) *cobra.Command {
	var request api.Invite
	cmd := &cobra.Command{Use: "pair", Short: "On a server: print a pairing URL for one device", Args: cobra.NoArgs}
	cmd.Flags().StringVar(&request.Address, "address", "", "the `HOST[:PORT]` at which the device reaches this computer")
	lifetime := cmd.Flags().Duration("expires", 10*time.Minute, "how long the pairing URL works, up to 24h")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *lifetime < time.Second || *lifetime > 24*time.Hour {
			return exit.Usagef("--expires takes between 1s and 24h")
		}
		// Whoever came by SSH has reached this computer at that address.
		if login := strings.Fields(os.Getenv("SSH_CONNECTION")); len(login) == 4 {
			request.Hint = login[2]
		}
		request.Seconds = int(lifetime.Seconds())
		invitation, err := c.Invite(cmd.Context(), request)
		if err != nil {
			return err
		}
		c.Out.Note("On the other computer, run `paddock remote add NAME URL`. The URL works once, until %s.",
			invitation.ExpiresAt.Local().Format("Jan 2 15:04"))
		if len(invitation.Others) > 0 {
			c.Out.Note("If it cannot reach this address, choose another with --address: %s.", strings.Join(invitation.Others, ", "))
		}
		return c.Out.Result(invitation, "%s", invitation.Link)
	}
	return cmd
}

func devicesCommand(c *session.Session) *cobra.Command {
	list := &cobra.Command{Use: "ls", Short: "List the paired devices", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		devices, err := c.Devices(cmd.Context())
		if err != nil {
			return err
		}
		header := []string{"ID", "NAME", "PAIRED", "LAST SEEN"}
		return output.List(c.Out, devices, "No device is paired. Pair one with `paddock pair`.", header, func(d api.Device) []string {
			seen := d.LastSeen.Local().Format(time.DateTime)
			if d.Connected {
				seen = "connected"
			}
			return []string{d.ID, d.Name, d.PairedAt.Local().Format(time.DateTime), seen}
		})
	}}
	revoke := &cobra.Command{Use: "revoke ID", Aliases: []string{"rm"}, Short: "Shut a device out, and end all that it has open",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := c.RevokeDevice(cmd.Context(), args[0]); err != nil {
				return err
			}
			return c.Out.Result(map[string]string{"id": args[0]}, "%s is revoked.", args[0])
		}}
	devices := flags.Parent("devices", "On a server: list and revoke paired devices", list, revoke)
	devices.RunE = list.RunE
	return devices
}
