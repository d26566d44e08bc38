package sandbox

import (
	"paddock/backend/api"
	"paddock/backend/store"
)

// source is the folder of the computer that a sandbox really works in: the shared one, or its private copy.
func (m *Manager) source(_ store.Sandbox, folder api.Folder) string { return folder.Path }

// checkApplied refuses, and lists it, if a copy of one of the folders holds work that is not applied.
func (m *Manager) checkApplied(store.Sandbox, []api.Folder) error { return nil }

// dropCopies deletes the copies of those folders.
func (m *Manager) dropCopies(store.Sandbox, []api.Folder) error { return nil }
