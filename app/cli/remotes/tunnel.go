package remotes

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
	"paddock/backend/remote/ssh"
)

// tunnelCommand is what a device runs over SSH: it joins standard input and output to the service's socket.
func tunnelCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{Use: ssh.TunnelCommand, Hidden: true, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		ctx := cmd.Context()
		notice := ssh.Outlive(ctx)
		if _, err := c.State(ctx); err != nil { // starts the service, or replaces an older one
			return err
		}
		conn, err := c.Home().Dial(ctx)
		if err != nil {
			return err
		}
		defer conn.Close()
		fmt.Fprintln(c.Out.Stdout, "\n"+ssh.Mark+ssh.Ready, notice)
		ended := make(chan error, 2)
		pour := func(to io.Writer, from io.Reader) {
			_, err := io.Copy(to, from)
			ended <- err
		}
		go pour(conn, c.In.Stdin)
		go pour(c.Out.Stdout, conn)
		select {
		case err = <-ended:
		case <-ctx.Done():
		}
		return err
	}}
}
