package folders

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/folder/mask"
	"paddock/backend/folder/share"
	"paddock/backend/sandbox"
	"paddock/backend/store"
	"paddock/backend/text/visible"
)

const maxUsersNamed = 8

// protector is the feature that keeps what a sandbox does to its folders undoable.
type protector interface {
	sandbox.Feature
	Refold(ctx context.Context, joining []api.Folder, change func() error) error
}

// counter is the feature that counts what it writes to them.
type counter interface {
	sandbox.Feature
	Relocate()
}

// canChangeLive reports whether a sandbox can get the next record's folders while its programs run on.
func (f *Shares) canChangeLive(ctx context.Context, c *sandbox.Change, next store.Sandbox) bool {
	s, old := f.Sandbox, c.Before.Record
	leaving, joining := without(old.Folders, next.Folders), without(next.Folders, old.Folders)
	if c.MustRestart || !c.Before.Running() || old.Folders[0] != next.Folders[0] ||
		old.ShareDeps != next.ShareDeps || !slices.Equal(old.Hide, next.Hide) || !slices.Equal(old.Show, next.Show) {
		return false
	}
	if !s.Can().Mount {
		return true
	}
	stuck := func(folder api.Folder) bool {
		successor, _ := next.FolderAt(folder.Path)
		return old.FolderHeld || mayBeImages(s.Inside(folder.Path)) || folder.Mode == api.Copy && successor.Mode == api.Copy
	}
	_, noMounter := sandbox.Ability[engine.Mounter](ctx, s)
	return noMounter == nil && !slices.ContainsFunc(leaving, stuck) && f.Masks.allMovable(old, leaving) && f.Masks.allMovable(next, joining)
}

// mayBeImages is true of a path inside that the image may have too, as it has /var/tmp.
func mayBeImages(path string) bool { return strings.Count(path, "/") < 3 }

func (f *Shares) endsUsers(which string) string {
	return fmt.Sprintf("This ends the programs in %s that use %s. The others run on, unless it takes a restart to free the folder.",
		f.Sandbox.Name, which)
}

// liveChange is one change of the folders of a sandbox that runs on.
type liveChange struct {
	*Shares
	link             *sandbox.Link
	old              store.Sandbox
	leaving, joining []api.Folder
	// How far it has come.
	detached, switched, attached bool
}

// changeLive comes before the change is stored, so that one that cannot be made is taken back.
func (f *Shares) changeLive(ctx context.Context, c *sandbox.Change, next store.Sandbox, atRisk []api.Folder) error {
	s, old := f.Sandbox, c.Before.Record
	l := &liveChange{
		Shares: f, link: c.Before.Link, old: old, leaving: without(old.Folders, next.Folders), joining: without(next.Folders, old.Folders),
	}
	if err := s.Save(func(r *store.Sandbox) { f.noteMadeWith(r, old); r.Refolding = true }); err != nil {
		return err
	}
	c.At(sandbox.NotStored, l.takeBack)
	err := f.Masks.detach(f.Masks.Mounts(), f.Masks.mountsOf(l.leaving), c.Confirmed)
	if l.detached = err == nil || mask.Changed(err); mask.Changed(err) {
		err = errors.Join(err, s.Save(func(r *store.Sandbox) { r.FolderHeld = true }))
	}
	if err != nil {
		return l.explain(err)
	}
	defer f.Copies.setAway(slices.Concat(l.leaving, l.joining))()
	if err := f.Copies.checkApplied(atRisk); err != nil { // the agent has worked on until now
		return err
	}
	l.switched = true
	if err = f.switchTo(ctx, next.Folders, l.leaving); err == nil {
		l.attached, err = f.Masks.refold(l.link, l.joining)
		l.attached = l.attached || mask.Changed(err)
	}
	return l.explain(err)
}

// explain asks about the programs that would end, and leaves to a restart what only that can do.
func (l *liveChange) explain(err error) error {
	failure, ofMounter := errors.AsType[*mask.SharesError](err)
	switch {
	case ofMounter && len(failure.Users) > 0:
		var paths []string
		for _, folder := range l.leaving {
			paths = append(paths, folder.Path)
		}
		names := failure.Users[:min(len(failure.Users), maxUsersNamed)]
		if len(names) < len(failure.Users) {
			names = append(names, "and more")
		}
		return sandbox.Unconfirmed(l.endsUsers(visible.Text(strings.Join(paths, " or ") + " (" + strings.Join(names, ", ") + ")")))
	case ofMounter || api.HasCode(err, api.CodeUnprotected): // after a start, nothing runs until the person has answered for that
		slog.Info("a change of folders takes a restart", "sandbox", l.Sandbox.Name, "why", err)
		return sandbox.ErrTakesRestart
	}
	return err
}

// takeBack gives the sandbox its old folders again, or else stops it.
func (l *liveChange) takeBack(ctx context.Context) (err error) {
	if l.attached {
		err = l.Masks.detach(l.Masks.Mounts(), l.Masks.mountsOf(l.joining), true)
	}
	if l.switched {
		// The old folders were as open to it before, whatever no checkpoint holds of them.
		if failure := l.switchTo(ctx, l.old.Folders, l.joining); !api.HasCode(failure, api.CodeUnprotected) {
			err = errors.Join(err, failure)
		}
	}
	if l.detached && err == nil {
		_, err = l.Masks.refold(l.link, l.leaving)
	}
	if err != nil {
		go l.Masks.stopExposed(l.link, errNotMounted(err))
		return err
	}
	return l.Sandbox.Save(func(r *store.Sandbox) { r.MadeWith, r.Refolding = l.old.MadeWith, false })
}

// switchTo gives the record other folders, and does for the new ones what a start does before the container runs.
// The sandbox sees neither those nor the ones that are gone, whose copies are deleted.
func (f *Shares) switchTo(ctx context.Context, folders, gone []api.Folder) error {
	s, old := f.Sandbox, f.Sandbox.Record()
	joining := without(folders, old.Folders)
	if err := f.Copies.ensure(ctx, joining); err != nil {
		return err
	}
	private := slices.DeleteFunc(slices.Clone(old.Private), func(path string) bool { return !share.InPlace(without(folders, joining), path) })
	if s.Can().Mount && !old.ShareDeps {
		more, err := share.FindPrivate(ctx, joining, old.Hide)
		if err != nil {
			return err
		}
		private = slices.Sorted(slices.Values(append(private, more...)))
		share.MakePrivate(folders, more)
	}
	var paths []string
	for _, folder := range joining {
		paths = append(paths, folder.Path)
	}
	err := sandbox.Of[protector](s).Refold(ctx, joining, func() error {
		if err := f.Copies.drop(ctx, gone); err != nil {
			return err
		}
		note := func() { s.Note(func(r *store.Sandbox) { r.Folders, r.Private = folders, private }) }
		if s.Can().Mount {
			f.Masks.keys().Refold(ctx, paths, note)
		} else {
			note()
		}
		return ctx.Err()
	})
	f.Masks.clearPrivate(old, s.Record().Private)
	sandbox.Of[counter](s).Relocate()
	return err
}

// finishRefolding protects the folders of a change that a killed service has left, before they are attached.
func (f *Shares) finishRefolding(ctx context.Context) error {
	record := f.Sandbox.Record()
	if err := f.Copies.ensure(ctx, record.Folders); err != nil {
		return err
	}
	err := sandbox.Of[protector](f.Sandbox).Refold(ctx, without(record.Folders, madeWith(record)), func() error { return nil })
	if api.HasCode(err, api.CodeUnprotected) {
		return nil // it is paused for that
	}
	return err
}

// refold attaches the folders that join a running sandbox, and keeps the masks of all that it has now.
func (f *Masks) refold(l *sandbox.Link, joining []api.Folder) (attached bool, err error) {
	err = f.cover(l.Context, l, func() (err error) {
		attached, err = f.Mounts().Refold(f.arrival(f.mountsOf(joining)))
		return err
	})
	f.Rewrite()
	return attached, err
}
