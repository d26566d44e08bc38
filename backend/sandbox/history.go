package sandbox

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/link"
	"paddock/backend/store"
)

type history struct{}

func (m *Manager) openHistory() error { return nil }

func (m *Manager) describeHistory(store.Sandbox) api.History { return api.History{} }

// beginWork runs before each start: it makes the copies that are missing, and takes a checkpoint.
func (m *Manager) beginWork(context.Context, *box) error { return nil }

// endWork runs once a sandbox has stopped.
func (m *Manager) endWork(*box) {}

// answerTurn serves a guest's report that a turn starts or ends.
func (m *Manager) answerTurn(*box, *link.Stream, link.Request) error { return nil }
