package setup

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func doctorCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{Use: "doctor [--fix [FIX...]]", Short: "Check that this computer can run sandboxes, and fix it"}
	fix := cmd.Flags().Bool("fix", false,
		"offer each fix, or those named, and check again; --yes applies those named, or those of failed checks")
	report := cmd.Flags().Bool("report", false, "print a report to attach to a bug, with no secrets in it")
	yes := flags.Yes(cmd)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		switch {
		case *fix && *report:
			return fmt.Errorf("give --fix or --report, not both")
		case *fix:
			return nil
		}
		return cobra.NoArgs(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, named []string) (err error) {
		var checks []api.Check
		switch ctx := cmd.Context(); {
		case *report:
			return printReport(ctx, c)
		case *fix:
			checks, err = Fix(ctx, c, FixOptions{Yes: *yes, Named: named})
		default:
			checks, err = c.Checks(ctx, c.Endpoint())
		}
		if err == nil && c.Out.JSON {
			err = c.Out.PrintJSON(checks)
		} else if err == nil {
			PrintChecks(c, c.Out.Stdout, checks)
		}
		if err == nil && AnyFailed(checks) {
			return exit.Error{Status: exit.Failed}
		}
		return err
	}
	return cmd
}

func printReport(ctx context.Context, c *session.Session) error {
	report, err := c.Report(ctx, c.Endpoint())
	if err != nil {
		return err
	}
	return c.Out.Result(report, "%s", output.Indented("", report.Text))
}

// AnyFailed reports whether a check has failed, rather than warned.
func AnyFailed(checks []api.Check) bool {
	return slices.ContainsFunc(checks, func(check api.Check) bool { return check.Status == api.Fail })
}

// PrintChecks lists checks, each with its fix.
func PrintChecks(c *session.Session, w io.Writer, checks []api.Check) {
	margin := strings.Repeat(" ", 21)
	for _, check := range checks {
		fmt.Fprintln(w, visible.Text(fmt.Sprintf("%-5s %-14s %s", check.Status, check.Title, check.Detail)))
		if check.Fix != "" {
			fmt.Fprintln(w, output.Indented(margin, check.Fix))
		}
		if remedy := check.Remedy; remedy != nil {
			fmt.Fprintln(w, output.Indented(margin, "`"+c.Paddock()+" doctor --fix "+remedy.ID+"` does this:"))
			fmt.Fprintln(w, output.Indented(margin+"  ", remedy.Command))
		}
	}
}
