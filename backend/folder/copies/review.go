package copies

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/share"
	"paddock/backend/internal/subpath"
)

// review compares three trees: the base, the copy now, and the computer's folder now.
type review struct {
	Copy
	state          state
	work, original *checkpoint.Folder
	base, now      checkpoint.Hash // in work
	there          checkpoint.Hash // in the original folder
	// away is why the computer's folder cannot be compared with.
	away  error
	items []item
	close func()

	caseIgnored *bool                          // by the original's disk; nil until that is asked
	rivals      map[string]map[string][]string // by folder and key, the names that collide
	err         error                          // the first failure to read a tree
}

func (c Copy) errAway() error {
	return api.Errorf(api.CodeConflict, "The folder %s is missing or empty on this computer, as when its disk is not mounted.", c.Folder).
		Then("Mount it or put it back. If you emptied it yourself, put any file in it. "+
			"If it has moved, give its new path with `paddock share %s --move OLD NEW`.", c.Sandbox)
}

// review locks both stores until its close. The caller holds c.busy.
func (c Copy) review(ctx context.Context, s state) (*review, error) {
	original, work, unlock, err := c.open()
	if err != nil {
		return nil, err
	}
	r := c.reviewOf(work, s)
	r.original, r.close = original, unlock
	if err := r.look(ctx); err != nil {
		unlock()
		return nil, err
	}
	return r, nil
}

// reviewOf knows only the base.
func (c Copy) reviewOf(work *checkpoint.Folder, s state) *review {
	// Should the store have been deleted, all counts as new: nothing is then deleted or replaced.
	base, _ := work.Kept(baseName)
	return &review{Copy: c, state: s, work: work, base: base, rivals: map[string]map[string][]string{}}
}

func (r *review) scanCopy(ctx context.Context) (now checkpoint.Snapshot, err error) {
	if r.isRemote() {
		now.Tree, _ = r.work.Kept(surveyedName) // none stands for the empty tree
		return now, nil
	}
	return r.work.Scan(ctx, r.Filter())
}

func (r *review) scanOriginal(ctx context.Context) (checkpoint.Snapshot, error) {
	if r.hasArrived() {
		return checkpoint.Snapshot{}, r.errElsewhere()
	}
	return r.original.Scan(ctx, r.originalFilter(r.state.KeyFiles))
}

func (r *review) look(ctx context.Context) error {
	now, err := r.scanCopy(ctx)
	if err != nil || now.Missing {
		return err
	}
	r.now = now.Tree
	changes := r.changes()
	if len(changes) == 0 {
		return r.err
	}
	there, err := r.scanOriginal(ctx)
	held, _ := r.work.Names(top(r.base)) // changes has read it
	switch r.there, r.away = there.Tree, err; {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil && (there.Missing || there.Tree == checkpoint.Hash{} && len(held) > 0 && !r.state.Applying):
		r.away = r.errAway()
	case err == nil:
		if agreed := r.agreed(changes); len(agreed) > 0 && r.err == nil {
			r.fail(r.advance(agreed))
			changes = r.changes()
		}
		if r.isRemote() {
			r.fetchMergeable(ctx, changes)
		}
	}
	known := setOf(r.state.Known)
	for i, change := range changes {
		if !checkpoint.Implied(changes, i) && !known[mark(seal(change))] {
			r.items = append(r.items, r.classify(change))
		}
	}
	return r.err
}

func top(tree checkpoint.Hash) checkpoint.Entry {
	return checkpoint.Entry{Kind: checkpoint.Dir, Hash: tree}
}

func (r *review) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *review) lookup(in *checkpoint.Folder, tree checkpoint.Hash, path string) checkpoint.Entry {
	if path == "." {
		return top(tree)
	}
	entry, err := in.Lookup(tree, path)
	r.fail(err)
	return entry
}

func (r *review) inOriginal(path string) checkpoint.Entry { return r.lookup(r.original, r.there, path) }
func (r *review) inBase(path string) checkpoint.Entry     { return r.lookup(r.work, r.base, path) }
func (r *review) inCopy(path string) checkpoint.Entry     { return r.lookup(r.work, r.now, path) }

// changes lists the agent's work on files. What it did in a .git is for repositories to find.
func (r *review) changes() []checkpoint.Change {
	return slices.DeleteFunc(r.differences(), func(c checkpoint.Change) bool { return checkpoint.IsGit(c.Path) })
}

// differences has no path that was never sent as deleted, since that is in no base.
func (r *review) differences() []checkpoint.Change {
	changes, err := r.work.Compare(r.base, r.now)
	r.fail(err)
	return slices.DeleteFunc(r.withoutStandIns(changes), func(c checkpoint.Change) bool {
		switch {
		case c.Old.Kind == checkpoint.Dir && c.New.Kind == checkpoint.Dir && !checkpoint.IsGit(c.Path):
			return true
		case c.Old.Kind == checkpoint.None && (c.New.Kind == checkpoint.Ignored || c.New.Kind == checkpoint.Special):
			return true
		}
		return !r.ShareDeps && r.installed(c)
	})
}

// installed reports whether a change is in a dependency folder that the sandbox has made for itself.
func (r *review) installed(c checkpoint.Change) bool {
	end := 0
	for name := range strings.SplitSeq(c.Path, "/") {
		if end += len(name) + 1; share.IsDependencies(name) && r.inBase(c.Path[:end-1]).Kind == checkpoint.None {
			return true
		}
	}
	return false
}

// agreed picks the changes that the computer's folder has too, by an apply that was killed or by other means.
func (r *review) agreed(changes []checkpoint.Change) (agreed []checkpoint.Change) {
	open := "" // the last path that is still pending
	for _, c := range slices.Backward(changes) {
		var done bool
		switch there := r.inOriginal(c.Path); {
		case c.New.Omitted():
		case c.Old.Kind == checkpoint.Dir && c.New.Kind == checkpoint.None:
			// What else the person has in it stays, and so does the folder.
			done = !subpath.Slash.Within(c.Path, open) && (there.Kind != checkpoint.Dir || there.Hash != checkpoint.Hash{})
		default:
			done = r.state.sameThere(there, c.New)
		}
		if done {
			agreed = append(agreed, c)
		} else {
			open = c.Path
		}
	}
	return agreed
}

// advance makes those changes a part of the base.
func (r *review) advance(changes []checkpoint.Change) error {
	r.noteFixedModes(changes)
	base, err := r.work.Edit(r.base, changes)
	if err == nil {
		err = r.work.Keep(baseName, base)
	}
	if err == nil {
		r.base = base
	}
	return err
}

// same leaves aside what apply does not carry: a folder's mode, and set-user-id and the like.
func same(a, b checkpoint.Entry) bool {
	return a.Kind == b.Kind && (a.Kind == checkpoint.Dir || plain(a) == plain(b))
}

func plain(entry checkpoint.Entry) checkpoint.Entry {
	entry.Mode &= 0o777
	return entry
}
