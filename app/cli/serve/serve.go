package serve

import (
	"context"
	"net"
	"os"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/service/program"
)

func serveCommand(c *session.Session) *cobra.Command {
	options := program.Request{Args: c.Args}
	cmd := &cobra.Command{Use: "serve", Short: "Run the service in the foreground; other commands start it by themselves", Args: cobra.NoArgs,
		Example: "  paddock serve --listen :7443",
		RunE: func(cmd *cobra.Command, _ []string) error {
			if _, _, err := net.SplitHostPort(options.Listen); err != nil && cmd.Flags().Changed("listen") {
				return exit.Usagef("--listen takes an address and a port, like 127.0.0.1:7443, or :7443 for all addresses")
			}
			if options.Listen == "" && options.Allows != (api.Allowances{}) {
				return exit.Usagef("the --allow flags are for paired devices, so they need --listen")
			}
			return serviceOf(c).Serve(cmd.Context(), options)
		}}
	set := cmd.Flags()
	set.StringVar(&options.Listen, "listen", "", "also serve paired devices at `ADDR`, over TLS")
	set.BoolVar(&options.Allows.Folders, "allow-folders", false, "let them list and share this computer's own folders")
	set.BoolVar(&options.Allows.Host, "allow-host", false,
		"let them use host isolation, which can do all that you can, and containers inside a sandbox")
	set.BoolVar(&options.Allows.Loopback, "allow-loopback", false, "let them open this computer's loopback to a sandbox")
	return cmd
}

func quitCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{Use: "quit", Short: "Stop the sandboxes and the service", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Sandboxes outlive a service that crashed, so one is started to stop them.
			if _, err := os.Stat(c.Home().Database()); os.IsNotExist(err) {
				return nil
			}
			err := c.Quit(cmd.Context())
			ctx, cancel := context.WithTimeout(cmd.Context(), 10*time.Second)
			defer cancel()
			gone := flock.New(c.Home().Lock("service"))
			defer gone.Close()
			_, _ = gone.TryLockContext(ctx, 5*time.Millisecond) // returns once the service has let go of everything
			return err
		}}
}

func versionCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error {
		return c.Out.Result(c.Release, "paddock %s", c.Version)
	}}
}
