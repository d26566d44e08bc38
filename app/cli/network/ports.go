package network

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
)

func portsCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "ports NAME", Short: "List the servers in a sandbox, and where they answer on this computer",
		Args: cobra.ExactArgs(1), ValidArgsFunction: c.CompleteSandbox,
	}
	forward := cmd.Flags().IntSlice("forward", nil, "forward this `PORT`, such as a database's")
	stop := cmd.Flags().IntSlice("stop", nil, "stop forwarding this `PORT`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, port := range slices.Concat(*forward, *stop) {
			if port < 1 || port > 65535 {
				return exit.Usagef("%d is not a port: give one from 1 to 65535", port)
			}
			if slices.Contains(*forward, port) && slices.Contains(*stop, port) {
				return exit.Usagef("port %d is given to both --forward and --stop", port)
			}
		}
		for wanted, ports := range map[bool][]int{true: *forward, false: *stop} {
			for _, port := range ports {
				if _, err := c.ChangePort(cmd.Context(), args[0], port, wanted); err != nil {
					return err
				}
			}
		}
		// Only the list waits for a service that has just started to find its sandboxes.
		if _, err := c.Sandboxes(cmd.Context()); err != nil {
			return err
		}
		sandbox, err := c.Sandbox(cmd.Context(), args[0])
		if err != nil {
			return err
		}
		header := []string{"PORT", "PROGRAM", "ON THIS COMPUTER", ""}
		return output.List(c.Out, sandbox.Ports, "Nothing listens.", header, func(port api.Port) []string {
			return []string{strconv.Itoa(port.Port), port.Program, cmp.Or(port.URL, fmt.Sprintf("only after --forward %d", port.Port)), port.Reason}
		})
	}
	return cmd
}
