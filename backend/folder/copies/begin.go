package copies

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/git/transfer"
	"paddock/backend/internal/subpath"
)

// Of the person's .git, these are about what they are in the middle of, which is nothing to a task.
var underWay = []string{
	"index", "MERGE_HEAD", "MERGE_MSG", "MERGE_MODE", "MERGE_AUTOSTASH", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD",
	"rebase-merge", "rebase-apply", "sequencer", "worktrees", "refs/stash", "logs/refs/stash", "info/sparse-checkout",
}

func (c TaskCopy) errNotBegun(err error) error {
	return api.Errorf(api.CodeUnavailable, "The branch %s could not be checked out in the copy of %s (%v).", c.Task.Branch, c.Folder, err).
		Then("Check the repository with `git status`, and try again.")
}

// packTask takes out of a task's first payload all that is not as its commit has it, but for what git ignores.
func (c TaskCopy) packTask(ctx context.Context, p *payload, original *checkpoint.Folder) error {
	if !p.history {
		return api.Errorf(api.CodeInvalid, "A task needs the git history of %s, which is hidden or cannot be read.", c.Folder).
			Then("Do not hide its .git.")
	}
	o, err := OpenOriginal(ctx, c.Folder)
	if err != nil {
		return err
	}
	defer o.Close()
	status, err := o.Status(ctx, c.Task.Start)
	if err != nil {
		return c.errNotBegun(err)
	}
	differing := slices.DeleteFunc(status.Differing, func(at string) bool {
		return p.leftOut(at) != "" || c.Hidden != nil && c.Hidden(at) ||
			slices.ContainsFunc(c.Nested, func(inner string) bool { return subpath.Slash.Within(inner, at) })
	})
	// A stand-in is never the agent's to commit.
	exclude := slices.AppendSeq(status.Ignored, maps.Keys(p.keyFiles))
	p.begin = transfer.Beginning{Branch: c.Task.Branch, Commit: c.Task.Start, Base: c.Task.Base, Exclude: exclude}
	if p.begin.BaseCommit = o.Branch(ctx, c.Task.Base); p.begin.BaseCommit == "" {
		p.begin.Base = ""
	}
	var cuts []checkpoint.Change
	for _, name := range underWay {
		cuts = append(cuts, checkpoint.Change{Path: ".git/" + name})
	}
	if c.Task.Dirty {
		if p.included, err = o.Uncommitted(ctx, c.Task.Start, differing); err != nil {
			return c.errNotBegun(err)
		}
	} else {
		p.begin.Write = differing
		for _, at := range differing {
			cuts = append(cuts, checkpoint.Change{Path: at})
		}
	}
	p.tree, err = original.Edit(p.tree, cuts)
	return err
}

// beginTask puts a fresh copy on its task's branch.
func (c TaskCopy) beginTask(ctx context.Context, p payload, s *state) error {
	o, err := OpenOriginal(ctx, c.Folder)
	if err != nil {
		return err
	}
	defer o.Close()
	if err := o.Begin(ctx, c.work(), p.begin); err != nil {
		return c.errNotBegun(err)
	}
	// A file with keys that only this commit has was not there to be found.
	if len(p.begin.Write) > 0 {
		for at := range c.Keys().findKeyFiles(ctx, c.work()) {
			if _, written := slices.BinarySearch(p.begin.Write, at); written {
				p.left[at] = api.OmitHidden
				if err := os.Remove(filepath.Join(c.work(), filepath.FromSlash(at))); err != nil {
					return err
				}
			}
		}
	}
	s.Task = &TaskRecord{TaskOutcome: api.TaskOutcome{Base: c.Task.Base}, Included: p.included}
	s.Sent = map[string]string{p.begin.Base: p.begin.BaseCommit}
	return nil
}
