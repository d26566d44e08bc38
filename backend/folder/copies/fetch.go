package copies

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/git/transfer"
)

const fetchTimeout = 15 * time.Minute

// Fetch brings back what ends in those tips, each as a branch, a tag or notes. Later commits stay pending.
func (c Copy) Fetch(ctx context.Context, wanted []string) ([]api.PendingCommits, error) {
	return c.git().fetchTips(ctx, wanted, false)
}

// fetchTips, with existing, passes over all but the tips for repositories that the computer has.
func (c gitSide) fetchTips(ctx context.Context, wanted []string, existing bool) (results []api.PendingCommits, err error) {
	if len(wanted) == 0 {
		return nil, nil
	}
	defer c.lock()()
	s, _, err := c.load()
	if err != nil {
		return nil, err
	}
	r, err := c.review(ctx, s)
	if err != nil {
		return nil, err
	}
	repositories := r.repositories()
	if r.close(); r.err != nil {
		return nil, r.err
	}
	pending, err := c.gitWork(ctx, s, r.now, repositories)
	if err != nil {
		return nil, err
	}
	chosen, gone := chooseTips(pending, wanted)
	if existing {
		chosen, gone = slices.DeleteFunc(chosen, func(w gitWork) bool { return w.original.missing || w.original.refusal != "" }), nil
	}
	for _, w := range chosen {
		if w.original.refusal == "" {
			if err := c.fetch(ctx, w, &s); err != nil {
				return results, err
			}
		}
		for _, t := range w.tips {
			results = append(results, t.PendingCommits)
		}
	}
	for _, id := range gone {
		results = append(results, api.PendingCommits{
			Folder: c.Folder, Tip: id, Commits: []api.Commit{}, Refusal: "They have changed since they were listed. Review them again.",
		})
	}
	return results, nil
}

// chooseTips keeps the tips that were reviewed. Of a branch that the agent has added to since, it keeps the part that was.
func chooseTips(pending []gitWork, wanted []string) (chosen []gitWork, gone []string) {
	asked, missing := setOf(wanted), setOf(wanted)
	for _, w := range pending {
		for _, t := range w.tips {
			delete(missing, t.Tip)
		}
	}
	for _, w := range pending {
		var tips []pendingTip
		for _, t := range w.tips {
			if at := slices.IndexFunc(t.Commits, func(commit api.Commit) bool { return missing[commit.ID] }); at >= 0 &&
				t.Kind != api.RefTag && !asked[t.Tip] {
				t.Tip, t.tip.ID, t.Commits = t.Commits[at].ID, t.Commits[at].ID, t.Commits[at:]
				delete(missing, t.Tip)
			}
			if asked[t.Tip] {
				tips = append(tips, t)
			}
		}
		if w.tips = tips; len(tips) > 0 {
			chosen = append(chosen, w)
		}
	}
	return chosen, slices.Sorted(maps.Keys(missing))
}

// fetch notes in each tip how it went. It fails only if that cannot be stored.
func (c gitSide) fetch(ctx context.Context, w gitWork, s *state) error {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	var added int
	fill := func(original transfer.Repository) (branch string, err error) {
		if err := c.fetchObjects(ctx, w, original, s.Known); err != nil {
			return "", err
		}
		// Named again, since the person may have made a branch meanwhile.
		refs, err := original.Refs()
		if err != nil {
			return "", err
		}
		o, err := original.Open(c.Folder)
		if err != nil {
			return "", err
		}
		defer o.Close()
		for names := c.names(original, refs); err == nil && added < len(w.tips); {
			if err = c.addRef(ctx, o, w, &w.tips[added], s, refs, names); err == nil {
				added++
			}
		}
		if err == nil && !w.original.missing {
			err = c.noteCommitted(ctx, w, o, s)
		}
		if w.tips[0].Kind == api.RefBranch {
			branch = w.tips[0].Branch
		}
		return branch, err
	}
	// Again, since the repository that holds this one may have come back just now.
	original, missing, err := c.locate(w.repository)
	if err == nil && !missing {
		_, err = fill(original)
	} else if err == nil {
		if err = c.create(ctx, w, original, fill); err != nil {
			added = 0
		}
	}
	for i := range w.tips {
		if i < added {
			s.Known, c.logs = append(s.Known, w.key(w.tips[i].tip)), nil
		} else {
			w.tips[i].Refusal = fmt.Sprintf("They did not come back (%v).", err)
		}
	}
	return c.save(*s)
}

func (c gitSide) addRef(
	ctx context.Context, o *transfer.Original, w gitWork, t *pendingTip, s *state, refs map[string]string, names transfer.Names,
) (err error) {
	var from string
	t.Branch, from = c.claim(*s, w, t.tip, refs, names)
	if t.MovesOn = from != ""; t.MovesOn {
		t.OldTip, err = o.MoveOn(ctx, t.Branch, from, t.Tip)
	} else {
		err = o.AddRef(ctx, t.Kind, t.Branch, t.Tip)
	}
	if err == nil && t.tip.IsBranch() {
		s.noteBranch(branchKey(w.path, t.tip.Ref), branch{t.Branch, t.Tip})
	}
	return err
}

// create makes a repository on the computer. A submodule's needs the one that holds it, even if that has no commit yet.
func (c gitSide) create(
	ctx context.Context, w gitWork, original transfer.Repository, fill func(transfer.Repository) (string, error),
) error {
	if checkout, _, isModule := strings.Cut("/"+w.path, "/.git/"); isModule {
		owner, missing, err := c.locate(repository{path: path.Join(".", checkout, ".git")})
		if err == nil && missing {
			err = transfer.Create(ctx, owner.Common, w.tips[0].Tip, nil, func(transfer.Repository) (string, error) { return "", nil })
		}
		if err != nil {
			return err
		}
	}
	return transfer.Create(ctx, original.Common, w.tips[0].Tip, w.Shallow, fill)
}

func (c gitSide) fetchObjects(ctx context.Context, w gitWork, original transfer.Repository, known []string) error {
	var ids []string
	for _, t := range w.tips {
		ids = append(ids, t.Tip)
	}
	err := c.Inside(ctx, w.outside, func(run transfer.Run) error {
		return original.Fetch(ctx, c.temporary(), run, w.path, ids, slices.Concat(known, w.sent.IDs))
	})
	if err != nil || len(w.lfs) == 0 {
		return err
	}
	// Before any ref, so that no commit is in the original folder without its content.
	return c.withWork(func(work *checkpoint.Folder) error {
		if c.isRemote() {
			if err := c.Remote().fetchContent(ctx, work, slices.Collect(maps.Values(w.lfs))); err != nil {
				return err
			}
		}
		for name, entry := range w.lfs {
			if entry.Kind != checkpoint.File {
				return fmt.Errorf("%s cannot be read", name)
			}
			if err := original.AddLFS(name, func(to io.Writer) error { return work.Read(entry, to) }); err != nil {
				return err
			}
		}
		return nil
	})
}
