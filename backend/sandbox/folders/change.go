package folders

import (
	"context"
	"slices"

	"paddock/backend/api"
	"paddock/backend/engine/recreate"
	"paddock/backend/folder/share"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

const dropsCopy = "A private copy is discarded, with what was built or installed in it. " +
	"If its folder stays shared as a copy, a new one is made."

// Plan alters what the sandbox sees of the computer. It keeps its packages, its home and its history.
func (f *Shares) Plan(ctx context.Context, c *sandbox.Change) error {
	if c.Shares == nil {
		return nil
	}
	if c.Before.Pause != nil {
		return c.Before.Pause.Reason
	}
	old := c.Before.Record
	next, err := f.Amend(ctx, old, *c.Shares)
	if err != nil {
		return err
	}
	obsolete := f.Copies.obsolete(ctx, old, next)
	if err := ctx.Err(); err != nil { // a search that was cut short has missed copies
		return err
	}
	if len(obsolete)+len(without(old.Hide, next.Hide)) == 0 && slices.Equal(old.Folders, next.Folders) && old.ShareDeps == next.ShareDeps {
		f.Masks.change(c, next)
		return nil
	}
	atRisk := obsolete
	if c.Shares.Force {
		atRisk = nil
	}
	if err := f.Copies.checkApplied(atRisk); err != nil {
		return err
	}
	// One that could not start again is better left running.
	if err := share.Verify(without(old.Folders, without(old.Folders, next.Folders))); err != nil && c.Before.Link != nil {
		return err
	}
	live := f.canChangeLive(ctx, c, next)
	if c.NewContainer = c.NewContainer || !live; len(obsolete) > 0 {
		if c.Warnings = append(c.Warnings, dropsCopy); live {
			c.Warnings = append(c.Warnings, f.endsUsers("a folder that is taken out"))
		}
	}
	if first := next.Folders[0].Path; first != old.Folders[0].Path && c.Restarts() {
		c.Warnings = append(c.Warnings, "Its working directory moves to "+first+".")
	}
	// After the warnings, so that a device uploads only for a request that would be granted.
	c.At(sandbox.Trial, func(context.Context) error { return f.Copies.checkArrived(without(next.Folders, old.Folders)) })
	c.At(sandbox.Trial, func(ctx context.Context) error { return f.checkRoom(ctx, c) })
	c.At(sandbox.BeforeStore, func(ctx context.Context) error {
		if live && !c.Restarts() {
			return f.changeLive(ctx, c, next, atRisk)
		}
		if c.Restarts() { // the agent has worked on until now
			if err := f.Copies.checkApplied(atRisk); err != nil {
				refusal := *api.AsError(err)
				refusal.Message += " That was saved as the change began, so the sandbox was restarted as it was."
				return &refusal
			}
		}
		if err := f.makeWorkspace(next); err != nil {
			return err
		}
		return f.Copies.drop(ctx, obsolete) // first, so that no kill leaves a copy with files that are meant to be hidden
	})
	c.Edit(func(r *store.Sandbox) { f.adopt(r, old, next) })
	c.At(sandbox.Stored, func(ctx context.Context) error {
		f.Masks.clearPrivate(old, f.Sandbox.Record().Private)
		return f.Copies.takeArrivals(ctx)
	})
	return nil
}

// checkRoom refuses a restart whose new container the disk has no room for, while the sandbox still runs.
func (f *Shares) checkRoom(ctx context.Context, c *sandbox.Change) error {
	if !c.Restarts() || c.Image != nil || len(differing(madeWith(c.Before.Record), f.Masks.toMakeWith(c.Wanted))) == 0 {
		return nil
	}
	on, err := sandbox.Ability[recreate.Sizer](ctx, f.Sandbox)
	if err != nil {
		return nil //nolint:nilerr // it has no container to save, or the restart fails too
	}
	return recreate.CheckRoom(ctx, on, f.Sandbox.Container())
}

func (f *Shares) noteMadeWith(r *store.Sandbox, old store.Sandbox) {
	if f.Sandbox.Can().Mount {
		r.MadeWith = madeWith(old)
	}
}

// adopt gives a record its new shares.
func (f *Shares) adopt(r *store.Sandbox, old, next store.Sandbox) {
	f.noteMadeWith(r, old)
	r.Refolding = false
	for _, folder := range old.Folders {
		if _, kept := next.FolderAt(folder.Path); !kept {
			r.Unshared = append(slices.Clip(r.Unshared), f.Sandbox.Inside(folder.Path))
		}
	}
	r.Folders, r.Hide, r.Show, r.ShareDeps = next.Folders, next.Hide, next.Show, next.ShareDeps
	r.Private = slices.DeleteFunc(slices.Clone(r.Private), func(path string) bool {
		return next.ShareDeps || !share.InPlace(next.Folders, path)
	})
}

// Amend returns the record as a change would leave it, or says what is wrong with the change.
func (f *Shares) Amend(ctx context.Context, record store.Sandbox, change api.ChangeShares) (store.Sandbox, error) {
	s, old := f.Sandbox, record
	private := s.Manager.Home.Folders()
	if len(change.Share) > 0 && s.Can().Contain {
		if err := s.WakeEngine(ctx); err != nil {
			return record, err
		}
		on, err := s.Manager.Engines.Describe(ctx, record.Endpoint)
		if err == nil {
			err = checkVisible(on, change.Share)
		}
		if err != nil {
			return record, err
		}
		private = append(private, on.Info.Socket, on.Info.Storage)
	}
	folders, err := share.Amend(record.Folders, change.Share, change.Unshare, private)
	if err != nil {
		return record, err
	}
	if change.Workdir != "" {
		if folders, err = share.PutFirst(folders, change.Workdir); err != nil {
			return record, err
		}
		if record.Task != nil && folders[0].Path != old.Folders[0].Path {
			return record, api.Errorf(api.CodeConflict, "%s is a task, which works in its project's folder.", s.Name).
				Then("Tell its agent to change into the other folder.")
		}
	}
	if record.Folders = f.orWorkspace(record, folders); change.ShareDeps != nil {
		record.ShareDeps = *change.ShareDeps
	}
	if record.Hide, err = share.AmendGlobs(record.Hide, change.Hide, change.Unhide, record.Folders); err != nil {
		return record, err
	}
	if record.Show, err = share.AmendShown(record.Show, change.Show, change.Unshow, record.Folders); err != nil {
		return record, err
	}
	if err := f.checkMountable(record); err != nil {
		return record, err
	}
	if err := f.fitToDisks(ctx, &record, s.Name, change.Share, old.Folders); err != nil {
		return record, err
	}
	return record, checkSentHiding(old, record)
}

// checkSentHiding refuses to change what is hidden in a folder that is not sent anew: only its device can tell what that leaves out.
func checkSentHiding(old, next store.Sandbox) error {
	if len(differing(old.Hide, next.Hide))+len(differing(old.Show, next.Show)) == 0 {
		return nil
	}
	for _, folder := range next.Folders {
		if folder.Sent != "" && slices.Contains(old.Folders, folder) {
			return api.Errorf(api.CodeConflict, "%s was sent from %s, and only that device can change what is hidden in it.",
				folder.Path, folder.From).Then("Change it there, or unshare the folder first.")
		}
	}
	return nil
}
