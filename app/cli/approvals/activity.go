package approvals

import (
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
)

func activityCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "activity [NAME]", Short: "List commands and decisions, newest first", Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: c.CompleteSandbox,
	}
	search := cmd.Flags().String("search", "", "list only entries that hold this `TEXT`")
	limit := cmd.Flags().Int("limit", 50, "list this many, up to 1000")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		entries, err := c.Activity(cmd.Context(), append(args, "")[0], *search, *limit)
		if err != nil {
			return err
		}
		header := []string{"TIME", "SANDBOX", "OUTCOME", "BY", "EXIT", "SUBJECT"}
		return output.List(c.Out, entries, "No activity.", header, func(e api.Activity) []string {
			code := ""
			if e.ExitCode != nil {
				code = strconv.Itoa(*e.ExitCode)
			} else if e.Interrupted {
				code = "interrupted"
			}
			return []string{e.Time.Local().Format(time.DateTime), e.Sandbox, string(e.Outcome), e.DecidedBy, code, e.Subject}
		})
	}
	return cmd
}
