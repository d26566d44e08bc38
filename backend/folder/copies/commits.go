package copies

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/git/transfer"
)

const (
	// A list holds this many. The next shows more, once those have come back.
	maxTips = 2000
	// What runs inside is the agent's, and need never end.
	logTimeout = 2 * time.Minute
)

// gitWork is what one repository holds that has not come back.
type gitWork struct {
	repository
	inventory
	original destination
	tips     []pendingTip
}

type pendingTip struct {
	api.PendingCommits
	tip transfer.Tip
}

// inventory is what the sandbox said of a repository while the copy was that tree.
type inventory struct {
	transfer.Inventory
	log  transfer.Log
	tree checkpoint.Hash
	// stop is the Subject's. Files outside the copy stay as they are only while it does.
	stop <-chan struct{}
}

// mark makes an id for state.Known of what has none in git.
func mark(parts ...string) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}

// key is what state.Known has of a tip that has come back. A tag is work even if its commit is not.
func (repo repository) key(tip transfer.Tip) string {
	if tip.Kind == api.RefTag {
		return mark(repo.path, tip.Ref, tip.ID)
	}
	return tip.ID
}

func setOf(lists ...[]string) map[string]bool {
	set := map[string]bool{}
	for _, item := range slices.Concat(lists...) {
		set[item] = true
	}
	return set
}

// gitWork lists it for those repositories, which the copy had when it was that tree. The caller holds c.busy, and no store.
func (c gitSide) gitWork(ctx context.Context, s state, tree checkpoint.Hash, repositories []repository) (list []gitWork, err error) {
	if err := c.takeInventories(ctx, s, tree, repositories); err != nil {
		return nil, api.Errorf(api.CodeUnavailable, "The commits in the copy of %s cannot be listed (%v).", c.Folder, err).
			Then("Start the sandbox, and see what `git status` and `git log --all` say in it.")
	}
	c.merged = nil
	room := maxTips
	for _, repo := range repositories {
		w := gitWork{repository: repo, inventory: c.logs[repo.path], original: c.destination(repo)}
		inOriginal, names := setOf(slices.Collect(maps.Values(w.original.refs))), c.names(w.original.Repository, w.original.refs)
		listed, covered := map[string]bool{}, map[string]bool{}
		for _, tip := range w.fresh(s, w.Tips) {
			isTag := tip.Kind == api.RefTag
			if isTag && w.original.refs[tip.Ref] == tip.ID || !isTag && inOriginal[tip.ID] {
				c.merged = append(c.merged, w.key(tip))
				continue
			}
			if room == 0 || !isTag && listed[tip.ID] {
				continue
			}
			// A branch shows all its commits. Anything else shows those that only it holds.
			commits := w.log.Of(tip, covered)
			if tip.IsBranch() {
				commits = w.log.Of(tip, map[string]bool{})
			}
			if isTag || len(commits) > 0 {
				room, listed[tip.ID] = room-1, true
				name, from := c.claim(s, w, tip, w.original.refs, names)
				described := w.describe(c.Folder, tip, name, commits)
				described.MovesOn = from != ""
				w.tips = append(w.tips, pendingTip{described, tip})
			}
		}
		list = append(list, w)
	}
	return list, nil
}

func (w gitWork) describe(folder string, tip transfer.Tip, name string, commits []api.Commit) api.PendingCommits {
	described := api.PendingCommits{
		Folder: folder, Branch: name, Kind: tip.Kind, Source: tip.Describe(), Tip: tip.ID, Commits: commits,
		Refusal: w.original.refusal, NewRepository: w.original.missing,
	}
	if w.path != ".git" {
		described.Repository = checkpoint.Spell(w.path)
	}
	return described
}

// fresh leaves out the tips that were sent, or have come back.
func (repo repository) fresh(s state, tips []transfer.Tip) []transfer.Tip {
	known := setOf(s.Known, repo.sent.IDs)
	return slices.DeleteFunc(slices.Clone(tips), func(tip transfer.Tip) bool {
		return known[repo.key(tip)] || repo.sent.Refs[tip.Ref] == tip.ID || tip.Staged != nil && repo.sent.HadStaged(tip.Staged)
	})
}

// takeInventories leaves in c.logs those of the repositories. It asks the sandbox only about what may have changed since it last did.
func (c gitSide) takeInventories(ctx context.Context, s state, tree checkpoint.Hash, repositories []repository) error {
	var unknown []repository
	var outside bool
	var stop <-chan struct{}
	if c.Stop != nil {
		stop = c.Stop()
	}
	for _, repo := range repositories {
		if taken, found := c.logs[repo.path]; !found || taken.tree != tree || repo.outside && (stop == nil || taken.stop != stop) {
			unknown, outside = append(unknown, repo), outside || repo.outside
		}
	}
	if len(unknown) == 0 {
		return nil
	}
	if c.logs == nil {
		c.logs = map[string]inventory{}
	}
	return c.Inside(ctx, outside, func(run transfer.Run) error {
		for _, repo := range unknown {
			taken, err := repo.takeInventory(ctx, run, s)
			if err != nil {
				return fmt.Errorf("%s: %w", checkpoint.Spell(repo.path), err)
			}
			taken.tree, taken.stop = tree, stop
			c.logs[repo.path] = taken
		}
		return nil
	})
}

func (repo repository) takeInventory(ctx context.Context, run transfer.Run, s state) (taken inventory, err error) {
	ctx, cancel := context.WithTimeout(ctx, logTimeout)
	defer cancel()
	if taken.Inventory, err = run.List(ctx, repo.path); err == nil {
		taken.log, err = run.Log(ctx, repo.path, repo.fresh(s, taken.Tips), slices.Concat(s.Known, repo.sent.IDs))
	}
	return taken, err
}
