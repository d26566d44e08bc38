package copies

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/internal/subpath"
)

// The name under which a mirror keeps the base with edits, until it is known what became of them.
const offeredName = "offered"

// SendEdits brings the copy up to the folder, but for what the agent has changed too, and sends the person's new commits.
// A task gets only the commits of its base.
func (c Copy) SendEdits(ctx context.Context) (api.EditsSent, error) {
	if c.Task != nil {
		return c.AsTask().SendBranch(ctx, "")
	}
	defer c.lock()()
	sent := api.EditsSent{Folder: c.Folder, Kept: []api.KeptFile{}}
	s, err := c.made()
	if err == nil {
		err = c.Remote().catchUp(ctx, s, nil)
	}
	if err == nil && c.isRemote() {
		err = c.Remote().tell(ctx, s)
	}
	if err == nil {
		err = c.sendFiles(ctx, s, &sent)
	}
	if err == nil {
		c.git().sendCurrentBranch(ctx, s, &sent)
	}
	return sent, err
}

func (c Copy) sendFiles(ctx context.Context, s state, sent *api.EditsSent) error {
	edits, offered, err := c.stageEdits(ctx, s)
	if err != nil || len(edits) == 0 {
		return err
	}
	var answer api.Wanted
	if c.isRemote() {
		answer, err = c.Remote().upload(ctx, api.Parcel{Purpose: api.OfferEdits}, offered, versions(edits))
	} else {
		answer.Kept, err = c.takeEdits(ctx, offered)
	}
	if err != nil {
		return err
	}
	kept := map[string]string{}
	for _, file := range answer.Kept {
		kept[checkpoint.Unspell(file.Path)] = file.Reason
	}
	var taken []checkpoint.Change
	for _, edit := range edits {
		if reason, stays := kept[edit.Path]; stays {
			sent.Kept = append(sent.Kept, api.KeptFile{Path: checkpoint.Spell(edit.Path), Reason: reason})
		} else if taken = append(taken, edit); edit.Type() != api.EntryFolder {
			sent.Changed, sent.Bytes = sent.Changed+1, sent.Bytes+edit.New.Size
		}
	}
	return c.withWork(func(mirror *checkpoint.Folder) error {
		if err := c.reviewOf(mirror, s).advance(taken); err != nil {
			return err
		}
		return mirror.Keep(offeredName, checkpoint.Hash{})
	})
}

func versions(changes []checkpoint.Change) (entries []checkpoint.Entry) {
	for _, change := range changes {
		entries = append(entries, change.New)
	}
	return entries
}

func isEdit(c checkpoint.Change) bool { return !checkpoint.IsGit(c.Path) && !same(c.Old, c.New) }

// stageEdits puts into the mirror what has changed in the folder since the base.
func (c Copy) stageEdits(ctx context.Context, s state) (edits []checkpoint.Change, offered checkpoint.Hash, err error) {
	original, mirror, unlock, err := c.open()
	if err != nil {
		return nil, offered, err
	}
	defer unlock()
	p, err := c.pack(ctx, original)
	if err != nil {
		return nil, offered, err
	}
	base, _ := mirror.Kept(baseName)
	if p.tree == (checkpoint.Hash{}) && base != p.tree {
		return nil, offered, c.errAway()
	}
	all, err := checkpoint.Compare(mirror, base, original, p.tree)
	sentAs := c.sentAs(c.Folder, s.FixedModes || c.losesModes())
	for _, change := range all {
		covered := slices.ContainsFunc(c.Nested, func(inner string) bool { return subpath.Slash.Within(inner, change.Path) })
		// What can no longer be sent has not been deleted.
		if change.New = sentAs(change); isEdit(change) && p.leftOut(change.Path) == "" && !covered {
			edits = append(edits, change)
		}
	}
	if notSent := p.notSent(); err == nil && !slices.Equal(notSent, s.NotSent) {
		s.NotSent = notSent
		err = c.save(s)
	}
	if err == nil && len(edits) > 0 {
		err = take(mirror, original, checkpoint.Hash{}, versions(edits))
	}
	if err != nil {
		return nil, offered, err
	}
	var standIns []checkpoint.Change
	if c.isRemote() {
		standIns, err = c.Remote().standInEdits(ctx, p, mirror, s)
	} else {
		err = c.Keys().renewStandIns(ctx, p, mirror, s)
		base, _ = mirror.Kept(baseName)
	}
	if edits = append(edits, standIns...); err != nil || len(edits) == 0 {
		return nil, offered, err
	}
	offered, err = mirror.Edit(base, edits)
	if err == nil {
		err = mirror.Keep(offeredName, offered)
	}
	return edits, offered, err
}

// confirmLostOffer moves the base on by the edits that reached the copy, when the answer to them was lost.
func (r *review) confirmLostOffer() error {
	offered, found := r.work.Kept(offeredName)
	if !found {
		return nil
	}
	edits, err := r.work.Compare(r.base, offered)
	edits = slices.DeleteFunc(edits, func(c checkpoint.Change) bool { return !same(r.inCopy(c.Path), c.New) })
	if err = cmp.Or(err, r.err); err == nil {
		err = r.advance(edits)
	}
	if err != nil {
		return err
	}
	return r.work.Keep(offeredName, checkpoint.Hash{})
}

func editsIn(work *checkpoint.Folder, offered checkpoint.Hash) ([]checkpoint.Change, error) {
	base, _ := work.Kept(baseName)
	changes, err := work.Compare(base, offered)
	return slices.DeleteFunc(changes, func(c checkpoint.Change) bool { return !isEdit(c) }), err
}

// TakeEdits writes to a copy on its server what differs between its base and a tree of which it lacks nothing.
// It replaces and deletes only what is still as in the base, and returns the rest.
func (c Arrived) TakeEdits(ctx context.Context, offer api.Parcel) (kept []api.KeptFile, err error) {
	defer c.lock()()
	offered, err := checkpoint.ParseHash(offer.Tree)
	if err != nil {
		return nil, err
	}
	return c.takeEdits(ctx, offered)
}

func (c Copy) takeEdits(ctx context.Context, offered checkpoint.Hash) (kept []api.KeptFile, err error) {
	err = c.withWork(func(work *checkpoint.Folder) error {
		edits, err := editsIn(work, offered)
		now, unscanned := work.Scan(ctx, c.Filter())
		if err = cmp.Or(err, unscanned); err != nil {
			return err
		}
		r := c.reviewOf(work, state{})
		r.now = now.Tree
		kept, err = r.write(context.WithoutCancel(ctx), edits)
		return err
	})
	return kept, err
}

func (r *review) write(ctx context.Context, edits []checkpoint.Change) (kept []api.KeptFile, err error) {
	var writes, done []checkpoint.Change
	var conflicts []string
	for _, edit := range edits {
		switch there := r.inCopy(edit.Path); {
		case same(there, edit.New):
		case same(there, edit.Old):
			writes = append(writes, checkpoint.Change{Path: edit.Path, Old: there, New: plain(edit.New)})
		default:
			conflicts = append(conflicts, edit.Path)
		}
	}
	if r.err != nil {
		return nil, r.err
	}
	failed, err := r.work.Restore(ctx, writes, r.work)
	if err != nil {
		return nil, err
	}
	for _, at := range conflicts {
		failed[at] = checkpoint.ErrChanged
	}
	for _, edit := range edits {
		why := failed[edit.Path]
		if why == nil {
			done = append(done, edit)
			continue
		}
		reason := sentence(why)
		if errors.Is(why, checkpoint.ErrChanged) || errors.Is(why, checkpoint.ErrInTheWay) {
			reason = "The agent has changed it too. Apply merges the two, or keeps both."
		} else if errors.Is(why, checkpoint.ErrNotEmpty) {
			reason = "It is a folder with other files in it."
		}
		kept = append(kept, api.KeptFile{Path: checkpoint.Spell(edit.Path), Reason: reason})
	}
	return kept, r.advance(done)
}
