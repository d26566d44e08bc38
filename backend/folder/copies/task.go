package copies

import (
	"context"
	"log/slog"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/git/transfer"
)

// TaskRecord is what the computer that has a task's project knows of the task. It is part of state.json.
type TaskRecord struct {
	api.TaskOutcome
	// Included is the person's uncommitted work that it began with.
	Included map[string]string `json:"included,omitempty"`
	// Earlier are the landings before the last, oldest first.
	Earlier []api.Landing `json:"earlier,omitempty"`
	// Replaced has, by the commit that a landing made, a tree with the uncommitted files that it replaced.
	Replaced map[string]string `json:"replaced,omitempty"`

	// Tip is where Paddock left the task's branch on the computer. Sent is the newest commit of the base that the copy has.
	Tip  string `json:"-"`
	Sent string `json:"-"`
}

// Landings lists all that stand, oldest first.
func (r TaskRecord) Landings() []api.Landing {
	if r.Landed == nil {
		return nil
	}
	return append(slices.Clone(r.Earlier), *r.Landed)
}

// TaskCopy is the copy of a task's project, with the task's branch and its record.
type TaskCopy struct{ Copy }

// AsTask is for a copy that has a Task.
func (c Copy) AsTask() TaskCopy { return TaskCopy{c} }

func (c TaskCopy) taskKey() string { return branchKey(".git", heads+c.Task.Branch) }

// TaskRecord returns that of a task's copy. It does not wait for what is being done to the copy.
func (c TaskCopy) TaskRecord() (TaskRecord, error) {
	s, err := c.made()
	switch {
	case err != nil:
		return TaskRecord{}, err
	case s.Task == nil:
		return TaskRecord{}, c.errElsewhere()
	}
	if last := s.Branches[c.taskKey()]; last.Name == c.Task.Branch {
		s.Task.Tip = last.Tip
	}
	s.Task.Sent = s.Sent[s.Task.Base]
	return *s.Task, nil
}

// SaveTask changes it. A new Tip counts as having come back.
func (c TaskCopy) SaveTask(edit func(*TaskRecord)) error {
	defer c.lock()()
	s, err := c.made()
	if err != nil {
		return err
	}
	if edit(s.Task); s.Task.Tip != "" {
		s.noteBranch(c.taskKey(), branch{c.Task.Branch, s.Task.Tip})
		s.Known, c.logs = append(s.Known, s.Task.Tip), nil
	}
	return c.save(s)
}

// SendBranch brings one of the person's branches into a task's copy, or its base if the name is empty. No file changes.
func (c TaskCopy) SendBranch(ctx context.Context, name string) (api.EditsSent, error) {
	defer c.lock()()
	sent := api.EditsSent{Folder: c.Folder, Kept: []api.KeptFile{}}
	record, err := c.TaskRecord()
	if err != nil {
		return sent, err
	}
	o, err := OpenOriginal(ctx, c.Folder)
	if err != nil {
		return sent, err
	}
	defer o.Close()
	if name, _, err = c.Target(ctx, o, record, name, "`paddock update "+c.Sandbox+" --from BRANCH`"); err != nil {
		return sent, err
	}
	return sent, c.git().sendCommits(ctx, o, name, &sent)
}

// Target returns a branch of the person's with its commit: the one that is asked for, or else the task's base.
// How says how to ask for another.
func (c TaskCopy) Target(
	ctx context.Context, o *transfer.Original, record TaskRecord, asked, how string,
) (name, commit string, err error) {
	if name = asked; name == "" {
		name = record.Base
	}
	switch commit = o.Branch(ctx, name); {
	case name == c.Task.Branch:
		err = api.Errorf(api.CodeInvalid, "%s is the task's own branch.", name).Then("Name another with %s.", how)
	case commit != "":
	case asked != "":
		err = api.Errorf(api.CodeNotFound, "%s has no branch %.200q.", c.Folder, asked).Then("See its branches with `git branch`.")
	case name == "":
		err = api.Errorf(api.CodeConflict, "The task %s began from a commit or a tag, and not from a branch.", c.Sandbox).
			Then("Name one with %s.", how)
	default:
		err = api.Errorf(api.CodeConflict, "The branch %s, which the task %s began from, is gone.", name, c.Sandbox).
			Then("Name another with %s.", how)
	}
	return name, commit, err
}

// FetchCommit adds a commit of the copy's repository to the person's, with all that it needs, and makes no ref.
func (c TaskCopy) FetchCommit(ctx context.Context, o *transfer.Original, id string) error {
	defer c.lock()()
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	r, err := c.freshReview(ctx)
	if err != nil {
		return err
	}
	w := gitWork{repository: repository{path: ".git"}, tips: []pendingTip{{PendingCommits: api.PendingCommits{Tip: id}}}}
	if repositories := r.repositories(); len(repositories) > 0 && repositories[0].path == w.path {
		w.lfs = repositories[0].lfs
	}
	if r.close(); r.err != nil {
		return r.err
	}
	if err := c.git().fetchObjects(ctx, w, o.Repository, r.state.Known); err != nil {
		return api.Errorf(api.CodeUnavailable, "The commits of %s did not come back (%v).", c.Sandbox, err).
			Then("See what `git fsck` says in the sandbox, and try again.")
	}
	return nil
}

func (c TaskCopy) freshReview(ctx context.Context) (*review, error) {
	s, err := c.made()
	if err == nil {
		err = c.Remote().catchUp(ctx, s, nil)
	}
	if err != nil {
		return nil, err
	}
	return c.review(ctx, s)
}

// Protected returns those of the paths that the sandbox never had the content of: hidden files, and files with keys.
func (c TaskCopy) Protected(paths []string) []string {
	s, _, _ := c.load() // without it, files are still checked one by one
	return slices.DeleteFunc(slices.Clone(paths), func(at string) bool {
		return !slices.Contains(s.KeyFiles, at) && (c.Hidden == nil || !c.Hidden(at))
	})
}

// NoteLanded stops the files that commits have brought back from being pending, if unchanged confirms that they still are as committed.
// It returns the work that is left, in words.
func (c TaskCopy) NoteLanded(ctx context.Context, touched map[string]string, unchanged func() bool) (left string, err error) {
	if err := c.advanceLanded(ctx, touched, unchanged); err != nil {
		return "", err
	}
	var pending api.Pending
	if err = c.List(ctx, false, &pending); err == nil && c.isRemote() {
		err = c.Remote().Tell(ctx)
	}
	pending.Changes = slices.DeleteFunc(pending.Changes, spent)
	return nameWork(pending), err
}

func (c TaskCopy) advanceLanded(ctx context.Context, touched map[string]string, unchanged func() bool) error {
	defer c.lock()()
	r, err := c.freshReview(ctx)
	if err != nil {
		return err
	}
	defer r.close()
	landed := slices.DeleteFunc(r.changes(), func(change checkpoint.Change) bool {
		_, found := touched[change.Path]
		// Git keeps no empty folder, and of a mode only whether a file can be run.
		trivial := change.New.Kind == checkpoint.Dir || change.New.Kind == checkpoint.File && change.Old.Hash == change.New.Hash ||
			change.Old.Kind == checkpoint.Dir && change.New.Kind == checkpoint.None
		return !found && !trivial || change.New.Omitted()
	})
	if len(landed) == 0 || r.err != nil || !unchanged() {
		return r.err
	}
	return r.advance(landed)
}

// spent reports whether a change is no work once its task has landed. A single file that git ignores may be notes or settings.
func spent(change api.PendingChange) bool {
	return change.Built || change.Ignored && change.Change.Change == api.Deleted
}

// deleteLandedBranch deletes a task's branch on the computer, if the branch that it landed on still has all of its work.
func (c TaskCopy) deleteLandedBranch(ctx context.Context) {
	record, err := c.TaskRecord()
	if err != nil || record.Landed == nil || record.Landed.Tip != record.Tip {
		return
	}
	o, err := OpenOriginal(ctx, c.Folder)
	if err != nil {
		return
	}
	defer o.Close()
	into := o.Branch(ctx, record.Landed.Into)
	if !o.Contains(ctx, into, record.Landed.After) {
		return
	}
	err = o.DeleteBranch(ctx, c.Task.Branch, record.Tip, func(oldTip string) bool {
		return o.Contains(ctx, into, oldTip) ||
			slices.ContainsFunc(record.Earlier, func(l api.Landing) bool { return l.Tip == oldTip && o.Contains(ctx, into, l.After) })
	})
	if err != nil {
		slog.Warn("the branch of a landed task is left", "branch", c.Task.Branch, "error", err)
	}
}
