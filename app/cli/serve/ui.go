package serve

import (
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/session"
	"paddock/backend/client"
)

func uiCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{Use: "ui", Short: "Open the app in a browser, or print its address", Args: cobra.NoArgs}
	printOnly := cmd.Flags().Bool("print", false, "print the address, and open nothing")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		web, err := c.WebAccess(cmd.Context())
		if err != nil {
			return err
		}
		if !*printOnly && !c.Out.JSON && hasDisplay() {
			// Other users can read a browser's command line, so it gets a ticket and not the token.
			ticket, err := c.Ticket(cmd.Context())
			if err == nil && client.OpenBrowser(web.URL+"/#ticket="+ticket.Ticket) == nil {
				c.Out.Note("Opening your browser. If nothing happens, use this address:")
			}
		}
		address := web.URL + "/#token=" + web.Token
		return c.Out.Result(map[string]string{"url": address, "api": web.URL, "token": web.Token}, "%s", address)
	}
	return cmd
}

func hasDisplay() bool {
	return runtime.GOOS != "linux" || os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != ""
}
