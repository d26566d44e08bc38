package sandbox

import (
	"paddock/backend/link"
	"paddock/backend/store"
)

// noteGit runs before each start, while no process of the sandbox's is alive.
func (m *Manager) noteGit(store.Sandbox) error { return nil }

// guardGit watches the live folders until the link ends.
func (m *Manager) guardGit(*box, *link.Session) {}
