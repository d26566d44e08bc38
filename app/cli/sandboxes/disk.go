package sandboxes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

var diskKinds = map[api.DiskKind]string{
	api.DiskRoot: "its own files", api.DiskHome: "its home", api.DiskCopy: "a copy",
	api.DiskShared: "a shared folder; delete it on the computer", api.DiskDeleted: "deleted but still open; stopping frees it",
	api.DiskCarried: "kept from before its container was made anew; another image frees it",
}

func diskCommand(c *session.Session) *cobra.Command {
	var paths []string
	cmd := &cobra.Command{
		Use: "disk NAME", Short: "Show what a sandbox takes on disk, and free space, also while it is paused",
		Args: cobra.ExactArgs(1), ValidArgsFunction: c.CompleteSandbox,
	}
	cmd.Flags().StringArrayVar(&paths, "delete", nil,
		"delete the files that it has written at and below `PATH`, as that is inside; may be repeated")
	yes := flags.Yes(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, name := cmd.Context(), args[0]
		report, err := c.Disk(ctx, name)
		if err == nil && len(paths) > 0 {
			before := report.Used
			if report, err = freeDisk(ctx, c, name, paths, *yes); err == nil && report.Used >= before {
				c.Out.Note("Nothing was freed. Paddock deletes only files that the sandbox has written, outside shared folders.")
			}
		}
		if err != nil {
			return err
		}
		return printDisk(c, name, report)
	}
	return cmd
}

func freeDisk(ctx context.Context, c *session.Session, name string, paths []string, yes bool) (api.DiskReport, error) {
	if !yes {
		warning := api.Errorf(api.CodeUnconfirmed, "This deletes what %s has written in %s, for good.", name,
			visible.Text(strings.Join(paths, ", ")))
		if !c.In.Interactive {
			return api.DiskReport{}, warning.Then("Add --yes to go on.")
		}
		if agreed, err := c.In.ConfirmRisk(ctx, warning.Message+" Go on?"); !agreed {
			return api.DiskReport{}, cmp.Or(err, context.Canceled)
		}
	}
	return c.FreeDisk(ctx, name, paths)
}

func printDisk(c *session.Session, name string, report api.DiskReport) error {
	if c.Out.JSON {
		return c.Out.PrintJSON(report)
	}
	taken := quantity.Size(report.Used)
	if report.Cap > 0 {
		taken += " of " + quantity.Size(report.Cap)
	}
	state := map[bool]string{true: "paused", false: "running"}[report.Paused]
	fmt.Fprintf(c.Out.Stdout, "%s is %s, and takes %s. The disk has %s free.\n", name, state, taken, quantity.Size(report.Free))
	err := output.List(c.Out, report.Largest, "Nothing in it is large.", []string{"SIZE", "PATH", "IN"}, func(item api.DiskItem) []string {
		return []string{quantity.Size(item.Bytes), cmp.Or(item.Path, "-"), diskKinds[item.Kind]}
	})
	if report.Paused {
		if slices.ContainsFunc(report.Largest, func(item api.DiskItem) bool { return item.Deletable }) {
			c.Out.Note("Delete from its own files or its home with `%s disk %s --delete PATH`.", c.Paddock(), name)
		}
		c.Out.Note("To tidy up inside, stop it and start it: it then runs for as long as it takes little more.")
	}
	return err
}
