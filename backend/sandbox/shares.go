package sandbox

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/folder/copies"
	"paddock/backend/folder/mask"
	"paddock/backend/folder/share"
	"paddock/backend/folder/undo"
	"paddock/backend/store"
)

// InspectFolder says what sharing a folder would bring with it.
func (m *Manager) InspectFolder(ctx context.Context, path string) api.FolderFacts {
	return mask.Inspect(ctx, path, m.parts.Home.Folders())
}

// sharesPlan is the part of a change that alters what a sandbox sees of the computer. It keeps its packages, its home and its history.
type sharesPlan struct {
	next     store.Sandbox
	obsolete []api.Folder
	// remounts is false if only masks come or go.
	remounts bool
}

func (m *Manager) planShares(ctx context.Context, p *changePlan) error {
	if p.Shares == nil {
		return nil
	}
	if p.before.paused() {
		return errPaused(p.before)
	}
	old, runs := p.before.record, p.before.session != nil
	next, err := m.amend(ctx, old, *p.Shares)
	if err != nil {
		return err
	}
	obsolete := m.obsoleteCopies(ctx, old, next)
	if err := ctx.Err(); err != nil { // a search that was cut short has missed copies
		return err
	}
	p.shares = sharesPlan{next: next, obsolete: obsolete}
	if len(obsolete)+len(without(old.Hide, next.Hide)) == 0 && slices.Equal(old.Folders, next.Folders) && old.ShareDeps == next.ShareDeps {
		return nil
	}
	p.shares.remounts, p.newContainer = true, true
	if err := m.spareWork(old, obsolete, p.Shares.Force); err != nil {
		return err
	}
	// One that could not start again is better left running.
	if err := share.Verify(without(old.Folders, without(old.Folders, next.Folders))); err != nil && runs {
		return err
	}
	return nil
}

// storeShares calls save, which stores the whole change, with the edit that the shares need.
func (m *Manager) storeShares(b *box, p *changePlan, save func(func(*store.Sandbox)) error) error {
	switch {
	case p.shares.remounts && p.restarts():
		// Again, as the agent has worked on until now.
		if err := m.spareWork(p.before.record, p.shares.obsolete, p.Shares.Force); err != nil {
			refusal := *api.AsError(err)
			refusal.Message += " That was saved as the change began, so the sandbox was restarted as it was."
			return &refusal
		}
		fallthrough
	case p.shares.remounts:
		return m.adopt(b, p.shares.next, p.shares.obsolete, save)
	case p.Shares != nil:
		ctx, cancel := context.WithTimeout(m.ctx, engineTimeout)
		defer cancel()
		if err := m.changeMasks(ctx, b, p.shares.next); err != nil {
			return err
		}
	}
	return save(func(*store.Sandbox) {})
}

// without returns the items that are not among the others.
func without[T comparable](items, others []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(others, item) })
}

// spareWork refuses, unless forced, while a copy of one of the folders holds work that is not applied.
func (m *Manager) spareWork(record store.Sandbox, folders []api.Folder, force bool) error {
	if force || len(folders) == 0 {
		return nil
	}
	return copies.Set{Copies: m.copiesOf(record, writable(folders))}.CheckApplied(m.ctx)
}

// amend returns the record as a change would leave it, or says what is wrong with the change.
func (m *Manager) amend(ctx context.Context, record store.Sandbox, change api.ChangeShares) (store.Sandbox, error) {
	old, private := record, m.parts.Home.Folders()
	if len(change.Share) > 0 && record.Isolation == api.Container {
		_, info, err := m.engineFor(ctx, record, change.Share)
		if err != nil {
			return record, err
		}
		private = append(private, info.Socket, info.Storage)
	}
	folders, err := share.Amend(record.Folders, change.Share, change.Unshare, private)
	if err != nil {
		return record, err
	}
	if record.Folders = folders; len(folders) == 0 {
		record.Folders = []api.Folder{{Path: m.workspace(record), Mode: api.Live}}
	}
	if record.Hide, err = share.AmendGlobs(record.Hide, change.Hide, change.Unhide, record.Folders); err != nil {
		return record, err
	}
	if record.Show, err = share.AmendShown(record.Show, change.Show, change.Unshow, record.Folders); err != nil {
		return record, err
	}
	if change.ShareDeps != nil {
		record.ShareDeps = *change.ShareDeps
	}
	return record, cmp.Or(checkHostShares(record), checkSentHiding(old, record))
}

// obsoleteCopies lists the copies that are no longer shared, and those that
// must be made anew since other files of theirs are hidden now.
func (m *Manager) obsoleteCopies(ctx context.Context, old, next store.Sandbox) (obsolete []api.Folder) {
	changed := append(without(old.Hide, next.Hide), without(next.Hide, old.Hide)...)
	for _, folder := range old.Folders {
		if folder.Mode == api.Copy && (!slices.Contains(next.Folders, folder) || len(without(next.Hide, old.Hide)) > 0 && m.hasHistory(ctx, old, folder) ||
			share.AnyHidden(ctx, folder.Path, changed) || share.AnyHidden(ctx, m.source(old, folder), changed) ||
			!slices.Equal(old.Show, next.Show) && m.copiesOf(old, []api.Folder{folder})[0].ShowsOther(ctx, next.Show)) {
			obsolete = append(obsolete, folder)
		}
	}
	return obsolete
}

func warningFor(record store.Sandbox, restarts, dropsCopy bool) error {
	var sentences []string
	if restarts {
		sentences = append(sentences, "This restarts "+record.Name+", so the programs that run in it end.")
	}
	if restarts && record.Isolation == api.Container {
		sentences = append(sentences, "Its packages, home and history are kept.")
	}
	if definition, _ := agent.Find(record.Agent); restarts && definition.Resume != nil {
		sentences = append(sentences, definition.Title+" resumes its conversation.")
	}
	if dropsCopy {
		sentences = append(sentences, "A private copy is discarded, with what was built or installed in it. If its folder stays shared as a copy, a new one is made.")
	}
	if len(sentences) == 0 {
		return nil
	}
	return api.Errorf(api.CodeUnconfirmed, "%s", strings.Join(sentences, " ")).Then("Confirm it to go on.")
}

// changeMasks needs no restart, as masks can be mounted in a running sandbox, and stand-ins unmounted.
func (m *Manager) changeMasks(ctx context.Context, b *box, next store.Sandbox) error {
	s := m.read(b)
	if slices.Equal(next.Hide, s.record.Hide) && slices.Equal(next.Show, s.record.Show) {
		return nil
	}
	adopt := func(from store.Sandbox) error {
		return m.save(b, func(r *store.Sandbox) { r.Hide, r.Show = from.Hide, from.Show })
	}
	if err := adopt(next); err != nil || s.session == nil || s.covers.mounts == nil {
		return err
	}
	if len(without(next.Show, s.record.Show)) > 0 {
		// A file is stored before the sandbox can write to it. If that fails, the sandbox is held.
		if end, err := m.historyOf(next).Call(ctx, undo.Person, "show"); err == nil {
			end()
		}
	}
	if err := cmp.Or(m.writeMasks(s.record), s.covers.mounts.Reload()); err != nil {
		return cmp.Or(adopt(s.record), err, s.covers.mounts.Reload())
	}
	m.tellAgent(b)
	return nil
}

// adopt stores the new shares of a sandbox that does not run. Its next start
// finds that the container has other mounts, and carries it over to a new one.
func (m *Manager) adopt(b *box, next store.Sandbox, obsolete []api.Folder, save func(func(*store.Sandbox)) error) error {
	old := m.read(b).record
	if workspace := m.workspace(next); next.Folders[0].Path == workspace {
		if err := os.MkdirAll(workspace, 0o755); err != nil {
			return err
		}
	}
	// First, so that no kill leaves a copy with files that are meant to be hidden.
	if err := m.dropCopies(old, obsolete); err != nil {
		return err
	}
	var left []string
	for _, folder := range old.Folders {
		if !slices.ContainsFunc(next.Folders, func(kept api.Folder) bool { return kept.Path == folder.Path }) {
			left = append(left, inside(old, folder.Path))
		}
	}
	err := save(func(r *store.Sandbox) {
		r.Folders, r.Hide, r.ShareDeps, r.Unshared = next.Folders, next.Hide, next.ShareDeps, slices.Concat(r.Unshared, left)
		r.Show = next.Show
		r.Private = slices.DeleteFunc(slices.Clone(r.Private), func(path string) bool { return next.ShareDeps || !share.InPlace(next.Folders, path) })
	})
	if err != nil {
		return err
	}
	m.clearPrivate(old)
	return m.takeArrivals(m.read(b).record)
}
