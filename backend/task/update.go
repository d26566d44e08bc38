package task

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/copies"
)

// Update sends the base's new commits, and merges them inside. A conflict is left there for the agent to resolve.
func (t Task) Update(ctx context.Context, request api.UpdateTask) (updated api.Updated, err error) {
	described, err := t.Sandbox.Described(ctx)
	if err != nil {
		return updated, err
	}
	if described.AgentStatus != nil && described.AgentStatus.Busy() {
		return updated, api.Errorf(api.CodeConflict, "The agent of %s is at work, and a merge would change files under it.", t.Copy.Sandbox).
			Then("Try again after `paddock wait %s`.", t.Copy.Sandbox)
	}
	err = t.alter(ctx, func(p project) error {
		if _, err := t.Copy.SendBranch(ctx, request.From); err != nil {
			return err
		}
		updated.Base = cmp.Or(request.From, p.record.Base)
		if err := t.Copy.SaveTask(func(r *copies.TaskRecord) { r.Base = updated.Base }); err != nil {
			return err
		}
		message := fmt.Sprintf("Merge branch '%s' into %s", updated.Base, t.Copy.Task.Branch)
		merged, conflicts, err := inside{t.Copy, updated.Base}.advance(ctx, t.subject(), "merge", message)
		updated.Merged, updated.Conflicts = number(merged), conflicts
		return err
	})
	return updated, err
}

// resolvePrompt asks an agent to finish a merge.
func resolvePrompt(task api.Task) string {
	var files strings.Builder
	for _, path := range task.Conflicts {
		files.WriteString("- " + strconv.Quote(path) + "\n")
	}
	return fmt.Sprintf("A merge of %s into your branch has stopped at conflicts in these files:\n%s\n"+
		"Resolve them so that both your work and the changes of %[1]s are kept, and check that the result works. "+
		"Then finish the merge with `git add` and `git commit --no-edit`.", cmp.Or(task.Base, "another branch"), files.String())
}
