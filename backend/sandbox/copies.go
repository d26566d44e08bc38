package sandbox

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/copies"
	"paddock/backend/folder/share"
	"paddock/backend/git/transfer"
	"paddock/backend/store"
)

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
			HiddenKey: fmt.Sprintf("%q", record.Hide), Show: record.Show,
			Inside: func(ctx context.Context, outside bool, use func(transfer.Run) error) error {
				return m.insideCopy(ctx, record, folder, outside, use)
			},
			Stop:  func() <-chan struct{} { return m.currentStop(record.Name) },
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
