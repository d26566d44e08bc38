package copies

import (
	"context"
	"errors"
	"slices"

	"paddock/backend/api"
	"paddock/backend/git/repo"
	"paddock/backend/git/transfer"
)

const heads = "refs/heads/"

// gitSide moves commits between a copy's repositories and those of the computer's folder.
type gitSide struct{ Copy }

func (c Copy) git() gitSide { return gitSide{c} }

// branch is one that Paddock has made on the computer, with the commit that it left it at.
type branch struct {
	Name string `json:"name"`
	Tip  string `json:"tip"`
}

func branchKey(gitFolder, ref string) string { return mark(gitFolder, ref) }

func (s *state) noteBranch(key string, b branch) {
	if s.Branches == nil {
		s.Branches = map[string]branch{}
	}
	s.Branches[key] = b
}

// names hands out those of a repository with those refs.
func (c gitSide) names(original transfer.Repository, refs map[string]string) transfer.Names {
	names := original.Names(refs)
	if c.Task != nil {
		names.Reserve(c.Task.Branch)
	}
	return names
}

// claim names a tip on the computer. A branch comes back as the same one each time, unless the person has taken that over.
// From is the commit that it then moves on from.
func (c gitSide) claim(s state, w gitWork, tip transfer.Tip, refs map[string]string, names transfer.Names) (name, from string) {
	last, found := s.Branches[branchKey(w.path, tip.Ref)]
	if c.Task != nil && w.path == ".git" && tip.Ref == heads+c.Task.Branch && refs[tip.Ref] == "" {
		return c.Task.Branch, ""
	}
	if found && tip.IsBranch() && refs[heads+last.Name] == last.Tip && !names.MayBeCheckedOut(last.Name) {
		return last.Name, last.Tip
	}
	return names.Claim(c.Sandbox, tip), ""
}

// OpenOriginal opens the repository at the top of a folder of this computer. The caller closes it.
func OpenOriginal(ctx context.Context, folder string) (*transfer.Original, error) {
	repository, found := transfer.Find(folder, repo.MainGit(folder))
	switch {
	case !found && repository.Exists():
		return nil, api.Errorf(api.CodeInvalid, "The repository in %s keeps its refs in a reftable, which a task cannot use.", folder).
			Then("Convert it with `git refs migrate --ref-format=files`, or share it as a copy with `paddock create`.")
	case !found:
		return nil, api.Errorf(api.CodeInvalid, "%s is not a git repository.", folder).
			Then("Make it one with `git init` and a first commit, or share it as a copy with `paddock create NAME FOLDER:copy`.")
	}
	o, err := repository.Open(folder)
	if err == nil {
		if err = o.ReadSettings(ctx); err != nil {
			o.Close()
		}
	}
	if errors.Is(err, transfer.ErrNoGit) {
		return nil, api.Errorf(api.CodeUnavailable, "Git is not installed on this computer.").Then("Install it, and try again.")
	} else if err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "The repository in %s cannot be read (%v).", folder, err).Then("Check it with `git status`.")
	}
	return o, nil
}

// sendCommits brings a branch of the person's into the copy's repository, and notes that in sent. The caller holds c.busy.
func (c gitSide) sendCommits(ctx context.Context, o *transfer.Original, name string, sent *api.EditsSent) error {
	s, err := c.made()
	tip := o.Branch(ctx, name)
	if err != nil || tip == "" || tip == s.Sent[name] || c.Task == nil && s.Sent[name] == "" && slices.Contains(s.Known, tip) {
		return err
	}
	commits := transfer.Commits{Branch: name, Tip: tip, Known: s.Known, WithFiles: c.Task == nil}
	if c.Hidden != nil {
		commits.Hidden = func(at string) bool { return c.Hidden(at) || slices.Contains(s.KeyFiles, at) }
	}
	subjects, err := o.Subjects(ctx, tip, s.Known...)
	if err != nil {
		return err
	}
	err = c.Alter(ctx, func(run transfer.Run) error {
		size, err := o.Send(ctx, run, commits)
		sent.Bytes += size
		return err
	})
	if err != nil {
		return api.Errorf(api.CodeUnavailable, "The commits of %s could not be sent (%v).", name, err).
			Then("See what `git status` says in the sandbox, and try again.")
	}
	if s.Sent == nil {
		s.Sent = map[string]string{}
	}
	sent.Branch, sent.Commits = name, len(subjects)
	s.Sent[name], s.Known, c.logs = tip, append(s.Known, tip), nil
	if err := c.save(s); err != nil || !c.isRemote() {
		return err
	}
	return c.Remote().tell(ctx, s)
}

// sendCurrentBranch follows the edits with the commits of the branch that the person is on, if the copy has a repository.
func (c gitSide) sendCurrentBranch(ctx context.Context, s state, sent *api.EditsSent) {
	if !s.History || c.Alter == nil {
		return
	}
	o, err := OpenOriginal(ctx, c.Folder)
	if err == nil {
		defer o.Close()
		err = c.sendCommits(ctx, o, o.BranchOf(ctx, "HEAD"), sent)
	}
	if err != nil {
		sent.Kept = append(sent.Kept, api.KeptFile{Path: ".git", Reason: api.AsError(err).Message})
	}
}
