package remotes

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
	"paddock/backend/remote/ssh"
	"paddock/backend/remote/tunnel"
)

// tunnelCommand is what a device runs over SSH, or in a pod: it joins standard input and output to the service's socket.
func tunnelCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{Use: tunnel.Command, Hidden: true, Args: cobra.NoArgs}
	supervised := cmd.Flags().Bool(tunnel.Supervised, false, "wait for the service, which something else starts")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		ctx, notice := cmd.Context(), ""
		if *supervised {
			err = c.AwaitSupervised(ctx)
		} else {
			notice = ssh.Outlive(ctx)
			_, err = c.State(ctx) // starts the service, or replaces an older one
		}
		if err != nil {
			return err
		}
		conn, err := c.Home().Dial(ctx)
		if err != nil {
			return err
		}
		defer conn.Close()
		fmt.Fprintln(c.Out.Stdout, "\n"+tunnel.Mark+tunnel.Ready, notice)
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
	}
	return cmd
}
