package network

import (
	"fmt"
	"net"
	"strconv"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/quantity"
)

func trafficCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{Use: "log NAME", Short: "List the hosts that a sandbox has wanted, the latest first",
		Args: cobra.ExactArgs(1), ValidArgsFunction: c.CompleteSandbox,
		RunE: func(cmd *cobra.Command, args []string) error {
			traffic, err := c.Traffic(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			header := []string{"HOST", "NOW", "LAST", "BY", "ALLOWED", "REFUSED", "SENT", "RECEIVED"}
			return output.List(c.Out, traffic, "No connections yet.", header, func(t api.Traffic) []string {
				return []string{
					net.JoinHostPort(t.Host, strconv.Itoa(t.Port)), string(t.InForce), string(t.Decision), t.Rule,
					fmt.Sprint(t.Allowed), fmt.Sprint(t.Denied), quantity.Size(t.Sent), quantity.Size(t.Received),
				}
			})
		}}
}
