package tasks

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"paddock/app/cli/internal/output"
	"paddock/app/cli/internal/session"
	"paddock/backend/api"
)

func tasksCommand(c *session.Session) *cobra.Command {
	return &cobra.Command{
		Use: "tasks", Short: "List the tasks, with their changes and what has landed", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			all, err := c.Sandboxes(cmd.Context())
			if err != nil {
				return err
			}
			all = slices.DeleteFunc(all, func(sandbox api.Sandbox) bool { return sandbox.Task == nil })
			var measuring errgroup.Group
			measuring.SetLimit(8)
			for i, sandbox := range all {
				if sandbox.State != api.Running {
					continue
				}
				measuring.Go(func() error {
					now, err := c.Task(cmd.Context(), sandbox.Name)
					if err == nil {
						all[i].Task = &now
					}
					return err
				})
			}
			_ = measuring.Wait() // a task's last figures will do
			header := []string{"NAME", "STATE", "BASE", "COMMITS", "CHANGES", "WORK", "PROJECT"}
			return output.List(c.Out, all, "There is no task. Start one with `paddock task NAME -p PROMPT`.", header, row)
		},
	}
}

func row(sandbox api.Sandbox) []string {
	task, state, changes, work := sandbox.Task, string(sandbox.State), "none", "-"
	if sandbox.AgentStatus != nil && sandbox.State == api.Running {
		state = string(sandbox.AgentStatus.State)
	}
	if task.Files > 0 {
		changes = fmt.Sprintf("+%d -%d", task.Lines.Added, task.Lines.Removed)
	}
	switch {
	case len(task.Conflicts) > 0:
		work = "in conflict"
	case task.Unlanded:
		work = "not landed"
	case task.Landed != nil:
		work = "landed on " + task.Landed.Into
	case task.Pushed != nil:
		work = cmp.Or(task.Pushed.PullRequest, "pushed to "+task.Pushed.Remote)
	}
	commits := fmt.Sprintf("%d ahead, %d behind", task.Ahead, task.Behind)
	return []string{sandbox.Name, state, baseOf(*task), commits, changes, work, task.Folder}
}

func baseOf(task api.Task) string { return cmp.Or(task.Base, fmt.Sprintf("%.8s", task.Start)) }
