package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func (c *cli) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "doctor [--fix [FIX...]]", Short: "Check that this computer can run sandboxes, and fix it"}
	fix := cmd.Flags().Bool("fix", false, "offer each fix, or those named, and check again; --yes applies those named, or those of failed checks")
	report := cmd.Flags().Bool("report", false, "print a report to attach to a bug, with no secrets in it")
	yes := yesFlag(cmd)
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
			return c.printReport(ctx)
		case *fix:
			checks, err = c.mend(ctx, mending{yes: *yes, named: named})
		default:
			checks, err = c.Checks(ctx, endpoint())
		}
		if err == nil && c.json {
			err = printJSON(checks)
		} else if err == nil {
			c.printChecks(os.Stdout, checks)
		}
		if err == nil && anyFailed(checks) {
			return exit{status: statusFailed}
		}
		return err
	}
	return cmd
}

func (c *cli) printReport(ctx context.Context) error {
	report, err := c.Report(ctx, endpoint())
	if err != nil {
		return err
	}
	return c.report(report, "%s", indented("", report.Text))
}

func anyFailed(checks []api.Check) bool {
	return slices.ContainsFunc(checks, func(check api.Check) bool { return check.Status == api.Fail })
}

func (c *cli) printChecks(w io.Writer, checks []api.Check) {
	margin := strings.Repeat(" ", 21)
	for _, check := range checks {
		fmt.Fprintln(w, visible.Text(fmt.Sprintf("%-5s %-14s %s", check.Status, check.Title, check.Detail)))
		if check.Fix != "" {
			fmt.Fprintln(w, indented(margin, check.Fix))
		}
		if remedy := check.Remedy; remedy != nil {
			fmt.Fprintln(w, indented(margin, "`"+c.paddock()+" doctor --fix "+remedy.ID+"` does this:"))
			fmt.Fprintln(w, indented(margin+"  ", remedy.Command))
		}
	}
}

// indented puts a margin before each line, none of which can steer the terminal.
func indented(margin, text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, margin+visible.Text(strings.TrimSuffix(line, "\n")))
	}
	return strings.Join(lines, "\n")
}
