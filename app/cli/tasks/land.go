package tasks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"paddock/app/cli/internal/flags"
	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
	"paddock/backend/text/visible"
)

const maxCommitsShown = 20

func landCommand(c *session.Session) *cobra.Command {
	cmd := &cobra.Command{
		Use: "land NAME", Short: "Merge a task's work into your branch, or push it", Args: cobra.ExactArgs(1),
		ValidArgsFunction: c.CompleteSandbox,
		Long: "Commits what the agent has left uncommitted, moves the branch paddock/NAME on, and merges it into the branch that the task\n" +
			"began from. Your uncommitted work stays, or this refuses. A conflict changes nothing, and exits with 1.\n" +
			"With --push or --pr it sends the branch with your own login, and merges nothing.",
	}
	var request api.Land
	cmd.Flags().StringVar(&request.Into, "into", "", "merge into `BRANCH`, or with --pr ask for that")
	cmd.Flags().BoolVar(&request.Squash, "squash", false, "merge as one commit")
	cmd.Flags().BoolVar(&request.Push, "push", false, "push the branch, and merge nothing")
	cmd.Flags().BoolVar(&request.PR, "pr", false, "push the branch, and open a pull request with gh")
	cmd.Flags().StringVarP(&request.Message, "message", "m", "", "the `TEXT` of the commits that this makes, and of the pull request")
	undo, yes := cmd.Flags().Bool("undo", false, "take its last landing back"), flags.Yes(cmd)
	for _, other := range []string{"into", "squash", "push", "pr", "message"} {
		cmd.MarkFlagsMutuallyExclusive("undo", other)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx := cmd.Context()
		sandbox, err := c.Sandbox(ctx, args[0])
		if err != nil {
			return err
		}
		if *undo {
			return undoLanding(ctx, c, sandbox.Name)
		}
		if !*yes {
			if request.Hash, err = ask(ctx, c, sandbox, request); err != nil {
				return err
			}
		}
		landed, err := c.Land(ctx, sandbox.Name, request)
		if err != nil {
			return err
		}
		return report(c, sandbox, landed)
	}
	return cmd
}

// ask lists the task's work, and returns the tree that the person has agreed to.
func ask(ctx context.Context, c *session.Session, sandbox api.Sandbox, request api.Land) (tree string, err error) {
	review, err := c.ReviewTask(ctx, sandbox.Name)
	if err != nil || sandbox.Task == nil {
		return "", err
	}
	printReview(c, review)
	if sandbox.AgentStatus != nil && sandbox.AgentStatus.Busy() {
		c.Out.Note("The agent is still at work.")
	}
	question := fmt.Sprintf("Merge %s into %s?", sandbox.Task.Branch, cmp.Or(request.Into, baseOf(*sandbox.Task)))
	if request.PR {
		question = fmt.Sprintf("Push %s, and open a pull request?", sandbox.Task.Branch)
	} else if request.Push {
		question = fmt.Sprintf("Push %s?", sandbox.Task.Branch)
	}
	if !c.In.Interactive {
		return "", errors.New("nothing has landed, since there is no terminal to ask in. Add --yes to go ahead")
	}
	agreed, err := c.In.Confirm(ctx, visible.Text(question))
	if err == nil && !agreed {
		err = errors.New("nothing has landed")
	}
	return review.Hash, err
}

func printReview(c *session.Session, review api.Review) {
	for _, commit := range review.Commits[:min(len(review.Commits), maxCommitsShown)] {
		fmt.Fprintf(c.Out.Stderr, "  %.8s  %s\n", visible.Text(commit.ID), visible.Text(commit.Subject))
	}
	if more := len(review.Commits) - maxCommitsShown; more > 0 {
		fmt.Fprintf(c.Out.Stderr, "  and %s\n", output.Counted(more, "more commit"))
	}
	table := tabwriter.NewWriter(c.Out.Stderr, 0, 0, 2, ' ', 0)
	for _, file := range review.Files {
		kind, path, note := string(file.Change.Change), file.Path, ""
		if file.From != "" {
			kind, path = "moved", file.From+" -> "+path
		}
		if file.Lines != nil {
			note = fmt.Sprintf("+%d -%d", file.Lines.Added, file.Lines.Removed)
		}
		if file.Risky {
			note += " (can run code)"
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\n", visible.Text(kind), visible.Text(path), note)
	}
	if table.Flush(); review.More > 0 {
		fmt.Fprintf(c.Out.Stderr, "  and %s\n", output.Counted(review.More, "more file"))
	}
}

func report(c *session.Session, sandbox api.Sandbox, landed api.Landed) error {
	name := sandbox.Name
	if len(landed.Conflicts) > 0 {
		update := "paddock update " + name
		if sandbox.Task != nil && sandbox.Task.Base != landed.Into {
			update += " --from " + landed.Into
		}
		return failWith(c, landed, api.Errorf(api.CodeConflict, "%s conflicts with %s in %s. Nothing was changed.",
			landed.Branch, landed.Into, strings.Join(landed.Conflicts, ", ")).
			Then("Have its agent resolve that with `%s --resolve`, and land it again.", update))
	}
	var lines []string
	say := func(format string, args ...any) { lines = append(lines, visible.Text(fmt.Sprintf(format, args...))) }
	switch {
	case landed.Push != nil:
		if say("Pushed %s to %s.", landed.Branch, landed.Push.Remote); landed.Push.PullRequest != "" {
			say("Its pull request is %s", landed.Push.PullRequest)
		}
	case landed.Nothing || landed.Landing == nil:
		say("%s has all the work of %s already.", landed.Into, name)
	default:
		say("Landed %s on %s (%.8s..%.8s).", landed.Branch, landed.Into, landed.Landing.Before, landed.Landing.After)
		say("To take that back: %s land %s --undo", c.Paddock(), name)
	}
	if landed.OldTip != "" {
		say("The agent has rewritten its history. The branch's last tip is kept as %s.", landed.OldTip)
	}
	if landed.Left != "" {
		say("Still only in the sandbox: %s. `%s apply %s` brings that back.", landed.Left, c.Paddock(), name)
	}
	return c.Out.Result(landed, "%s", strings.Join(lines, "\n"))
}

func undoLanding(ctx context.Context, c *session.Session, name string) error {
	undone, err := c.UndoLanding(ctx, name)
	if err != nil {
		return err
	}
	return c.Out.Result(undone, "%s is back at %.8s. The work stays in the task, and on the branch paddock/%s.",
		visible.Text(undone.Into), visible.Text(undone.Before), name)
}
