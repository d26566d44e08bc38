package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"paddock/backend/api"
	"paddock/backend/text/quantity"
	"paddock/backend/text/visible"
)

func (c *cli) cleanCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "clean", Short: "Remove what nothing uses, or with --all everything of Paddock's in the engine", Args: cobra.NoArgs,
		Long: "List what would be removed, ask, and remove it.\nShared folders, workspaces that hold files, keys and images that you had before always stay.\n" +
			"So do checkpoints, unless you add --checkpoints."}
	request, yes, flags := api.Clean{}, yesFlag(cmd), cmd.Flags()
	var onQuit api.QuitCleaning
	flags.BoolVar(&request.All, "all", false, "also every sandbox, and the prepared, saved and downloaded images")
	flags.BoolVar(&request.Checkpoints, "checkpoints", false, "also the checkpoints of folders that no remaining sandbox has")
	flags.BoolVar(&request.DryRun, "dry-run", false, "list, and remove nothing")
	flags.Var(oneOf(&onQuit, api.CleanNothing, api.CleanSandboxes, api.CleanEverything), "on-quit", "remove nothing now, and set what each quit removes")
	forceFlag(cmd, &request.Force)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if request.Endpoint = endpoint(); onQuit == "" {
			return c.clean(cmd.Context(), request, *yes)
		}
		if request.All || request.Checkpoints || request.DryRun || request.Force || flags.Changed("remote") {
			return usageError("--on-quit only changes a setting of this computer's, so it goes with no other flag")
		}
		if err := c.ChangeSettings(cmd.Context(), api.ChangeSettings{CleanOnQuit: onQuit}); err != nil {
			return err
		}
		return c.report(map[string]any{"cleanOnQuit": onQuit}, "Quit removes %s. Checkpoints, shared folders and work that is not applied stay.", onQuit)
	}
	return cmd
}

func (c *cli) clean(ctx context.Context, request api.Clean, yes bool) error {
	dryRun := request.DryRun
	request.DryRun = true
	plan, err := c.Clean(ctx, request)
	if err != nil {
		return err
	}
	listing := os.Stdout
	if c.json {
		listing = os.Stderr
	}
	printPlan(listing, plan, request.All)
	switch {
	case dryRun:
		return c.finishClean(plan, "Nothing was removed.")
	case len(plan.Removed) == 0:
		plan.DryRun = false
		return c.finishClean(plan, "There is nothing to remove.")
	case !yes:
		if err := agreeToRemove(ctx, "Remove them? This cannot be undone."); err != nil {
			if c.json {
				_ = printJSON(plan) // the refusal says more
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
	return c.finishClean(cleaned, fmt.Sprintf("Removed %d, which took %s.", len(cleaned.Removed), quantity.Size(cleaned.Size)))
}

func (c *cli) finishClean(cleaned api.Cleaned, summary string) error {
	err := c.report(cleaned, "%s", summary)
	if noteProblems(cleaned.Problems); err == nil && len(cleaned.Problems) > 0 && !cleaned.DryRun {
		err = exit{status: statusFailed}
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
			fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", it.Kind, visible.Text(it.Name), quantity.Size(it.Size), visible.Text(cmp.Or(it.Kept, it.Detail)))
		}
	}
	section("To be removed ("+quantity.Size(plan.Size)+"):", plan.Removed)
	if all {
		section("To stay:", plan.Kept)
	}
}

// agreeToRemove takes only a yes for an answer.
func agreeToRemove(ctx context.Context, question string) error {
	if !isTerminal(os.Stdin) {
		return api.Errorf(api.CodeUnconfirmed, "Nothing was removed, as there is no terminal to ask in.").Then("Add --yes to go on.")
	}
	if agreed, _ := confirmRisk(ctx, question); !agreed {
		return context.Canceled
	}
	return nil
}
