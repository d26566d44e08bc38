package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/sandbox/diskcap"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

var diskKinds = map[api.DiskKind]string{
	api.DiskRoot: "its own files", api.DiskHome: "its home", api.DiskCopy: "a copy",
	api.DiskShared: "a shared folder; delete it on the computer", api.DiskDeleted: "deleted but still open; stopping frees it",
}

func (c *cli) diskCommand() *cobra.Command {
	var paths []string
	cmd := &cobra.Command{
		Use: "disk NAME", Short: "Show what a sandbox takes on disk, and free space, also while it is paused",
		Args: cobra.ExactArgs(1), ValidArgsFunction: c.completeName,
	}
	cmd.Flags().StringArrayVar(&paths, "delete", nil, "delete the files that it has written at and below `PATH`, as that is inside; may be repeated")
	yes := yesFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, name := cmd.Context(), args[0]
		report, err := c.Disk(ctx, name)
		if err == nil && len(paths) > 0 {
			before := report.Used
			if report, err = c.freeDisk(ctx, name, paths, *yes); err == nil && report.Used >= before {
				note("Nothing was freed. Paddock deletes only files that the sandbox has written, outside shared folders.")
			}
		}
		if err != nil {
			return err
		}
		return c.printDisk(name, report)
	}
	return cmd
}

func (c *cli) freeDisk(ctx context.Context, name string, paths []string, yes bool) (api.DiskReport, error) {
	if !yes {
		warning := api.Errorf(api.CodeUnconfirmed, "This deletes what %s has written in %s, for good.", name, visible.Text(strings.Join(paths, ", ")))
		if !isTerminal(os.Stdin) {
			return api.DiskReport{}, warning.Then("Add --yes to go on.")
		}
		if agreed, err := confirmRisk(ctx, warning.Message+" Go on?"); !agreed {
			return api.DiskReport{}, cmp.Or(err, context.Canceled)
		}
	}
	return c.FreeDisk(ctx, name, paths)
}

func (c *cli) printDisk(name string, report api.DiskReport) error {
	if c.json {
		return printJSON(report)
	}
	taken := quantity.Size(report.Used)
	if report.Cap > 0 {
		taken += " of " + quantity.Size(report.Cap)
	}
	state := map[bool]string{true: "paused", false: "running"}[report.Paused]
	fmt.Printf("%s is %s, and takes %s. The disk has %s free.\n", name, state, taken, quantity.Size(report.Free))
	err := printList(c, report.Largest, "Nothing in it is large.", []string{"SIZE", "PATH", "IN"}, func(item api.DiskItem) []string {
		return []string{quantity.Size(item.Bytes), cmp.Or(item.Path, "-"), diskKinds[item.Kind]}
	})
	if report.Paused {
		if slices.ContainsFunc(report.Largest, func(item api.DiskItem) bool { return item.Deletable }) {
			note("Delete from its own files or its home with `%s disk %s --delete PATH`.", c.paddock(), name)
		}
		note("To tidy up inside, stop it and start it: it then runs for as long as it takes little more.")
	}
	return err
}

// announcePause tells whoever waits for a command that its sandbox is paused. A quick command costs nothing.
func (c *cli) announcePause(ctx context.Context, name string) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	timer := time.AfterFunc(time.Second, func() {
		told := false
		_ = c.Watch(ctx, func(state api.State) bool { // the command reports a lost connection
			at := slices.IndexFunc(state.Sandboxes, func(s api.Sandbox) bool { return strings.EqualFold(s.Name, name) && s.State == api.Paused })
			if at >= 0 && !told {
				fmt.Fprintf(os.Stderr, "\r\npaddock: %s This waits until then.\r\n", state.Sandboxes[at].Reason)
			}
			told = at >= 0
			return true
		})
	})
	return func() {
		timer.Stop()
		cancel()
	}
}

func diskGaugeCommand() *cobra.Command {
	return &cobra.Command{Use: diskcap.GaugeCommand, Hidden: true, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		return diskcap.Gauge(cmd.Context(), os.Stdin, os.Stdout)
	}}
}
