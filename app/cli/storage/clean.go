package storage

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/exit"
	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

func cleanCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{Use: "clean", Short: "Remove what nothing uses, or with --all everything of Paddock's in the engine",
		Args: cobra.NoArgs,
		Long: "List what would be removed, ask, and remove it.\n" +
			"Shared folders, workspaces that hold files, keys and images that you had before always stay.\n" +
			"So do checkpoints, unless you add --checkpoints."}
	request, yes, set := api.Clean{}, flags.Yes(cmd), cmd.Flags()
	var onQuit api.QuitCleaning
	set.BoolVar(&request.All, "all", false, "also every sandbox, and the prepared, saved and downloaded images")
	set.BoolVar(&request.Checkpoints, "checkpoints", false, "also the checkpoints of folders that no remaining sandbox has")
	set.BoolVar(&request.DryRun, "dry-run", false, "list, and remove nothing")
	set.Var(flags.OneOf(&onQuit, api.CleanNothing, api.CleanSandboxes, api.CleanEverything), "on-quit",
		"remove nothing now, and set what each quit removes")
	flags.Force(cmd, &request.Force)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if request.Endpoint = c.Endpoint(); onQuit == "" {
			return cleanUp(cmd.Context(), c, request, *yes)
		}
		if request.All || request.Checkpoints || request.DryRun || request.Force || set.Changed("remote") {
			return exit.Usagef("--on-quit only changes a setting of this computer's, so it goes with no other flag")
		}
		if err := c.ChangeSettings(cmd.Context(), api.ChangeSettings{CleanOnQuit: onQuit}); err != nil {
			return err
		}
		return c.Out.Result(map[string]any{"cleanOnQuit": onQuit},
			"Quit removes %s. Checkpoints, shared folders and work that is not applied stay.", onQuit)
	}
	return cmd
}

func cleanUp(ctx context.Context, c *session.Session, request api.Clean, yes bool) error {
	dryRun := request.DryRun
	request.DryRun = true
	plan, err := c.Clean(ctx, request)
	if err != nil {
		return err
	}
	listing := c.Out.Stdout
	if c.Out.JSON {
		listing = c.Out.Stderr
	}
	printPlan(listing, plan, request.All)
	switch {
	case dryRun:
		return finishClean(c.Out, plan, "Nothing was removed.")
	case len(plan.Removed) == 0:
		plan.DryRun = false
		return finishClean(c.Out, plan, "There is nothing to remove.")
	case !yes:
		if err := c.In.AgreeToRemove(ctx, "Remove them? This cannot be undone."); err != nil {
			if c.Out.JSON {
				_ = c.Out.PrintJSON(plan) // the refusal says more
			}
			return err
		}
	}
	request.DryRun = false
	for _, it := range plan.Removed {
		request.Listed = append(request.Listed, it.ID)
	}
	cleaned, err := c.Clean(ctx, request)
	if err != nil {
		return err
	}
	return finishClean(c.Out, cleaned, fmt.Sprintf("Removed %d, which took %s.", len(cleaned.Removed), quantity.Size(cleaned.Size)))
}

func finishClean(out *output.Printer, cleaned api.Cleaned, summary string) error {
	err := out.Result(cleaned, "%s", summary)
	if noteProblems(out, cleaned.Problems); err == nil && len(cleaned.Problems) > 0 && !cleaned.DryRun {
		err = exit.Error{Status: exit.Failed}
	}
	return err
}

// printPlan lists what stays only for a full cleaning, where it would be a surprise.
func printPlan(to io.Writer, plan api.Cleaned, all bool) {
	table := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	defer table.Flush()
	section := func(title string, items []api.Stored) {
		if len(items) > 0 {
			fmt.Fprintln(table, title)
		}
		for _, it := range items {
			fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", it.Kind, visible.Text(it.Name), quantity.Size(it.Size),
				visible.Text(cmp.Or(it.Kept, it.Detail)))
		}
	}
	section("To be removed ("+quantity.Size(plan.Size)+"):", plan.Removed)
	if all {
		section("To stay:", plan.Kept)
	}
}
