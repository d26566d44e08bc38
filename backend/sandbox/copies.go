package sandbox

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/checkpoint"
	"paddock/backend/copies"
	"paddock/backend/gitcopy"
	"paddock/backend/share"
	"paddock/backend/store"
	"paddock/backend/visible"
)

const maxUnappliedShown = 20

func (m *Manager) openCopies() error {
	data, err := filepath.EvalSymlinks(m.parts.Home.Data)
	m.copies = &copies.Keeper{
		Dir: filepath.Join(data, "copies"), Store: m.history.Store, OS: runtime.GOOS,
		Inboxes: filepath.Join(data, "uploads", "folders"), Transit: checkpoint.Open(filepath.Join(data, "uploads", "stores")),
	}
	m.copies.SweepInboxes()
	return err
}

// source is the folder of the computer that a sandbox really works in: the shared one, or its private copy.
func (m *Manager) source(record store.Sandbox, folder api.Folder) string {
	if folder.Mode == api.Copy {
		return m.copies.Source(record.ID, copyPlace(record, folder.Path))
	}
	return folder.Path
}

// copiesOf returns the copies among those folders of a sandbox.
func (m *Manager) copiesOf(record store.Sandbox, folders []api.Folder) (list []copies.Copy) {
	for _, folder := range folders {
		if folder.Mode != api.Copy {
			continue
		}
		subject := copies.Subject{
			SandboxID: record.ID, Sandbox: record.Name, Folder: folder.Path, ShareDeps: record.ShareDeps, Sent: folder.Sent, From: folder.From,
			HiddenKey: fmt.Sprintf("%q", record.Hide),
			Inside: func(ctx context.Context, use func(gitcopy.Run) error) error {
				return m.insideCopy(ctx, record, folder, use)
			},
			Scrub: func(ctx context.Context, path string) error { return m.scrub(ctx, record, path) },
		}
		subject.Place = copyPlace(record, folder.Path)
		subject.Nest(record.Folders, share.Hider(record.Hide))
		list = append(list, m.copies.Of(subject))
	}
	return list
}

// makeCopies runs before each start, and makes those that are missing.
func (m *Manager) makeCopies(ctx context.Context, record store.Sandbox) error {
	for _, c := range m.copiesOf(record, record.Folders) {
		if err := c.Ensure(ctx); err != nil {
			return err
		}
	}
	return nil
}

// hasHistory reports whether a copy holds a .git, and so may hold any file that its folder ever had.
func (m *Manager) hasHistory(ctx context.Context, record store.Sandbox, folder api.Folder) bool {
	return share.AnyHidden(ctx, m.source(record, folder), []string{".git"})
}

// checkApplied refuses, and lists it, if a copy of one of the folders holds work that is not applied.
func (m *Manager) checkApplied(record store.Sandbox, folders []api.Folder) error {
	var pending api.Pending
	var unknown error
	var where string
	for _, c := range m.copiesOf(record, writable(folders)) {
		if unknown = cmp.Or(unknown, c.List(m.ctx, false, &pending)); c.Sent != "" {
			where = " on " + c.From
		}
	}
	var work []string
	for _, branch := range pending.Commits {
		for _, commit := range branch.Commits {
			work = append(work, fmt.Sprintf("commit %.8s (%.60s)", commit.ID, commit.Subject))
		}
	}
	commits := len(work)
	for _, change := range pending.Changes {
		if len(pending.Copies) > 1 {
			change.Path = filepath.Join(change.Folder, change.Path)
		}
		work = append(work, fmt.Sprintf("%.200s (%s)", change.Path, change.Change.Change))
	}
	if total := len(work); total > maxUnappliedShown {
		// Some of each, since either kind is lost.
		work = slices.Delete(work, min(commits, maxUnappliedShown/2), commits)
		work = work[:min(len(work), maxUnappliedShown)]
		work = append(work, fmt.Sprintf("and %d more", total-len(work)))
	}
	switch {
	case len(work) > 0:
		return api.Errorf(api.CodeConflict, "The sandbox %s holds work that is not applied: %s.", record.Name, visible.Text(strings.Join(work, ", "))).
			Then("Bring it home with `paddock apply %s`%s, or add --force to lose it.", record.Name, where)
	case unknown != nil:
		failure := api.AsError(unknown)
		return api.Errorf(api.CodeConflict, "The sandbox %s may hold work that is not applied. %s", record.Name, failure.Message).
			Then("%s Or add --force to lose it.", failure.Next)
	}
	return nil
}

// dropCopies deletes the copies of those folders.
func (m *Manager) dropCopies(record store.Sandbox, folders []api.Folder) error {
	ctx, cancel := context.WithTimeout(m.ctx, engineTimeout)
	defer cancel()
	for _, c := range m.copiesOf(record, folders) {
		if err := c.Drop(ctx); err != nil {
			return err
		}
	}
	return nil
}
