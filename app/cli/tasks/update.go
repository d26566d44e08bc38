package tasks

import (
	"strings"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

func updateCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "update NAME", Short: "Merge the new commits of a task's base branch into the task", Args: cobra.ExactArgs(1),
		ValidArgsFunction: c.CompleteSandbox,
		Long: "Sends the base branch's new commits, commits what the agent has left uncommitted, and merges inside the sandbox.\n" +
			"A conflict is left there, and this names its files and exits with 1. With --resolve the agent is asked to resolve it.",
	}
	var request api.UpdateTask
	cmd.Flags().StringVar(&request.From, "from", "", "merge `BRANCH`, which becomes the task's base")
	resolve := cmd.Flags().Bool("resolve", false, "on a conflict, ask the agent to resolve it")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name := args[0]
		updated, err := c.UpdateTask(cmd.Context(), name, request)
		base, conflicts := visible.Text(updated.Base), strings.Join(updated.Conflicts, ", ")
		switch {
		case err != nil:
			return err
		case conflicts == "" && updated.Merged == 0:
			return c.Out.Result(updated, "%s has all of %s already.", name, base)
		case conflicts == "":
			return c.Out.Result(updated, "Merged %s of %s into %s.", output.Counted(updated.Merged, "commit"), base, name)
		case *resolve:
			if _, err := c.ResolveTask(cmd.Context(), name); err != nil {
				return err
			}
			return c.Out.Result(updated, "The agent is asked to resolve the conflicts in %s. `%s wait %s` waits for that.",
				visible.Text(conflicts), c.Paddock(), name)
		}
		return failWith(c, updated, api.Errorf(api.CodeConflict, "The merge of %s into %s has conflicts in %s.", base, name, conflicts).
			Then("Have the agent resolve them with `paddock update %s --resolve`, or give up with `paddock exec %[1]s -- git merge --abort`.", name))
	}
	return cmd
}

// failWith prints the result of a call that has not done its job, if data is asked for.
func failWith(c *session.Session, result any, failure error) error {
	if c.Out.JSON {
		if err := c.Out.PrintJSON(result); err != nil {
			return err
		}
	}
	return failure
}
