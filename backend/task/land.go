package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/copies"
	"paddock/backend/git/transfer"
)

const pushTimeout = 15 * time.Minute

// work is a task's newest commit, once the project's repository has it.
type work struct{ tip, tree string }

// Land commits what the agent has left uncommitted, moves the task's branch on, and merges or pushes that.
func (t Task) Land(ctx context.Context, request api.Land) (landed api.Landed, err error) {
	request.Push, request.Message = request.Push || request.PR, strings.TrimSpace(request.Message)
	switch {
	case request.Push && request.Squash:
		return landed, api.Errorf(api.CodeInvalid, "A push sends the branch as it is, so it cannot squash.").
			Then("Leave out --squash, and squash when you merge the pull request.")
	case request.Push && !request.PR && request.Into != "":
		return landed, api.Errorf(api.CodeInvalid, "A push merges nothing, so it has no use for --into.").Then("Leave it out, or add --pr.")
	}
	landed.Branch = t.Copy.Task.Branch
	err = t.alter(ctx, func(p project) error {
		if request.Push {
			return p.push(ctx, request, &landed)
		}
		return p.merge(ctx, request, &landed)
	})
	return landed, t.explain(err)
}

func (t Task) explain(err error) error {
	if _, worded := errors.AsType[*api.Error](err); err == nil || worded || errors.Is(err, context.Canceled) {
		return err
	}
	return api.Errorf(api.CodeUnavailable, "Git failed in %s (%v).", t.Copy.Folder, err).
		Then("See what `git status` says there, and try again. The task keeps all its work.")
}

// fetch commits inside, and brings the commits to this computer. It moves no ref.
func (p project) fetch(ctx context.Context, request api.Land) (w work, err error) {
	name, branch := p.Copy.Sandbox, p.Copy.Task.Branch
	if _, err := p.CheckMove(branch); err != nil {
		return w, err
	}
	reviewedTree, _, _ := strings.Cut(request.Hash, "-")
	tip, conflicts, err := p.inside().advance(ctx, cmp.Or(request.Message, p.subject()), "commit", reviewedTree)
	switch {
	case err != nil:
		return w, err
	case len(conflicts) > 0:
		return w, api.Errorf(api.CodeConflict, "A merge is unfinished in the task %s, with conflicts in %s.",
			name, transfer.ListPaths(conflicts)).
			Then("Have its agent resolve them with `paddock update %s --resolve`, or do that and `git add` them in the sandbox.", name)
	case !transfer.IsID(tip):
		return w, p.inside().failed(errSenseless)
	}
	if err := p.Copy.FetchCommit(ctx, p.Original, tip); err != nil {
		return w, err
	}
	tree, err := p.Tree(ctx, tip)
	switch now := p.Branch(ctx, branch); {
	case err != nil:
		return w, err
	case request.Hash != "" && tree != reviewedTree:
		return w, errChanged(name)
	case now != "" && now != p.record.Tip && !p.Contains(ctx, tip, now):
		return w, api.Errorf(api.CodeConflict, "Your branch %s has commits that the task lacks, and Paddock moves no work of yours.", branch).
			Then("Rename it with `git branch -m %s NEW`, and try again.", branch)
	case request.Hash != "":
		err = p.checkListed(ctx, tip, request.Hash)
	}
	return work{tip, tree}, err
}

// moveBranch takes the task's branch on this computer to its newest commit.
func (p project) moveBranch(ctx context.Context, w work, landed *api.Landed) (err error) {
	if landed.OldTip, err = p.MoveOn(ctx, landed.Branch, p.Branch(ctx, landed.Branch), w.tip); err != nil {
		return err
	}
	return p.Copy.SaveTask(func(r *copies.TaskRecord) { r.Tip = w.tip })
}

// release notes that the copy is no longer the only place that has those files.
func (p project) release(ctx context.Context, w work, landed *api.Landed) {
	touched, err := p.Touched(ctx, w.tip, p.Copy.Task.Start)
	if err == nil {
		landed.Left, err = p.Copy.NoteLanded(ctx, touched, func() bool {
			counts, _, err := p.inside().look(ctx)
			return err == nil && counts.Tree == w.tree
		})
	}
	if err != nil { // the landing stands, and a removal would refuse
		landed.Left = fmt.Sprintf("whatever could not be listed (%s)", api.AsError(err).Message)
	}
}

func (p project) merge(ctx context.Context, request api.Land, landed *api.Landed) error {
	const how = "--into"
	if _, _, err := p.Copy.Target(ctx, p.Original, p.record, request.Into, how); err != nil {
		return err
	}
	w, err := p.fetch(ctx, request)
	if err != nil {
		return err
	}
	// Again, since the person may have committed meanwhile.
	into, before, err := p.Copy.Target(ctx, p.Original, p.record, request.Into, how)
	if err != nil {
		return err
	}
	landed.Into = into
	m := transfer.Merge{Ours: before, Theirs: w.tip, Squash: request.Squash, Message: request.Message}
	for _, earlier := range p.record.Landings() {
		if earlier.Squash && p.Contains(ctx, before, earlier.After) && p.Contains(ctx, w.tip, earlier.Tip) {
			m.Squashed = earlier.Tip
		}
	}
	if m.Message == "" && m.Squash {
		m.Message = strings.Join(p.describe(ctx, w.tip, before, m.Squashed), "\n\n")
	} else if m.Message == "" {
		m.Message = fmt.Sprintf("Merge branch '%s' into %s", landed.Branch, into)
	}
	after, conflicts, err := p.Merge(ctx, m)
	for _, path := range conflicts {
		landed.Conflicts = append(landed.Conflicts, checkpoint.Spell(path))
	}
	if err != nil || len(conflicts) > 0 {
		return err
	}
	if err := p.checkProtected(ctx, before, after); err != nil {
		return err
	}
	landing := api.Landing{Into: into, Before: before, After: after, Tip: w.tip, Tree: w.tree, Squash: m.Squash, Time: time.Now().UTC()}
	return p.finish(ctx, w, landing, landed)
}

// checkProtected keeps a merge off the files that the agent never saw, and so can only have replaced blindly.
func (p project) checkProtected(ctx context.Context, before, after string) error {
	edits, err := p.Edits(ctx, before, after)
	if protected := p.Copy.Protected(slices.Collect(maps.Keys(edits))); len(protected) > 0 {
		return api.Errorf(api.CodeConflict, "The task's commits change files that are hidden from it or hold keys: %s.",
			transfer.ListPaths(protected)).
			Then("Have its agent take them out of its commits, and try again. Nothing was changed.")
	}
	return err
}

func (p project) finish(ctx context.Context, w work, landing api.Landing, landed *api.Landed) error {
	replaced, err := p.Move(ctx, transfer.Move{
		Branch: landing.Into, From: landing.Before, To: landing.After, Why: "paddock: land " + p.Copy.Sandbox, Included: p.record.Included,
	})
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	landed.Landing, landed.Nothing = &landing, landing.Before == landing.After
	err = p.Copy.SaveTask(func(r *copies.TaskRecord) {
		if r.Landed == nil || r.Landed.Tip != w.tip || !landed.Nothing {
			r.Earlier, r.Landed = r.Landings(), &landing
		}
		if replaced != "" {
			r.Replaced = map[string]string{landing.After: replaced}
		}
	})
	if err == nil {
		err = p.moveBranch(ctx, w, landed)
	}
	if err == nil {
		p.release(ctx, w, landed)
	}
	return err
}

// describe returns a title and a body for the commits that lead to a tip, and to none of those known.
func (p project) describe(ctx context.Context, tip string, known ...string) []string {
	subjects, _ := p.Subjects(ctx, tip, append(known, p.Copy.Task.Start, p.record.Sent)...) // the prompt will do
	if len(subjects) == 1 {
		return []string{subjects[0], ""}
	}
	var body strings.Builder
	for _, subject := range slices.Backward(subjects[:min(len(subjects), 100)]) {
		fmt.Fprintf(&body, "* %.200s\n", subject)
	}
	return []string{p.subject(), body.String()}
}

func (p project) push(ctx context.Context, request api.Land, landed *api.Landed) error {
	remote, err := p.Remote(p.record.Base)
	if err == nil && request.PR {
		err = transfer.CheckGitHubCLI()
	}
	if err != nil {
		return err
	}
	w, err := p.fetch(ctx, request)
	if err != nil {
		return err
	}
	if w.tip == p.Copy.Task.Start {
		return api.Errorf(api.CodeConflict, "The task %s has changed nothing, so there is nothing to push.", p.Copy.Sandbox).
			Then("See what its agent said with `paddock logs %s`.", p.Copy.Sandbox)
	}
	if err := p.moveBranch(ctx, w, landed); err != nil {
		return err
	}
	push, last := api.Push{Remote: remote, Tip: w.tip, Tree: w.tree, Time: time.Now().UTC()}, ""
	if earlier := p.record.Pushed; earlier != nil && earlier.Remote == remote {
		push.PullRequest, last = earlier.PullRequest, earlier.Tip
	}
	online, cancel := context.WithTimeout(ctx, pushTimeout)
	defer cancel()
	if err := p.Push(online, remote, landed.Branch, w.tip, last); err != nil {
		return err
	}
	var unopened error
	if request.PR {
		text := p.describe(ctx, w.tip)
		if request.Message != "" {
			text[0], text[1], _ = strings.Cut(request.Message, "\n")
		}
		landed.Into = cmp.Or(request.Into, p.record.Base)
		var address string
		address, unopened = p.OpenPullRequest(online, landed.Branch, landed.Into, strings.TrimSpace(text[0]), strings.TrimSpace(text[1]))
		push.PullRequest = cmp.Or(address, push.PullRequest)
	}
	landed.Push = &push
	if err := p.Copy.SaveTask(func(r *copies.TaskRecord) { r.Pushed = &push }); err != nil {
		return err
	}
	p.release(ctx, w, landed)
	return unopened
}

// UndoLanding moves the branch that the task last landed on back, with its files. The task's own branch keeps the work.
func (t Task) UndoLanding(ctx context.Context) (undone api.Landing, err error) {
	err = t.alter(ctx, func(p project) error {
		landings := slices.DeleteFunc(p.record.Landings(), func(l api.Landing) bool { return l.Before == l.After })
		if len(landings) == 0 {
			return api.Errorf(api.CodeConflict, "The task %s has no landing to take back.", t.Copy.Sandbox).
				Then("To take a push back, delete the branch on its remote.")
		}
		undone, landings = landings[len(landings)-1], landings[:len(landings)-1]
		if p.Branch(ctx, undone.Into) != undone.After {
			return api.Errorf(api.CodeConflict, "The branch %s has moved since %s landed on it.", undone.Into, t.Copy.Sandbox).
				Then("Undo the later landings first, or on that branch run `git diff %.12s %.12s | git apply`.", undone.After, undone.Before)
		}
		_, err := p.Move(ctx, transfer.Move{
			Branch: undone.Into, From: undone.After, To: undone.Before, Why: "paddock: undo the landing of " + t.Copy.Sandbox,
			Restore: p.record.Replaced[undone.After],
		})
		if err != nil {
			return err
		}
		return t.Copy.SaveTask(func(r *copies.TaskRecord) {
			if r.Earlier, r.Landed = nil, nil; len(landings) > 0 {
				r.Earlier, r.Landed = landings[:len(landings)-1], &landings[len(landings)-1]
			}
		})
	})
	return undone, t.explain(err)
}
