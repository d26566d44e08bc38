package sandbox

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/folder/copies"
	"paddock/backend/store"
)

// withCopies finds the copies that a sandbox can change.
func (m *Manager) withCopies(name string) (store.Sandbox, copies.Set, error) {
	b, err := m.find(name)
	if err != nil {
		return store.Sandbox{}, copies.Set{}, err
	}
	record := m.read(b).record
	return record, copies.Set{Copies: m.copiesOf(record, writable(record.Folders)), Home: m.homeHistoryOf(record)}, nil
}

// Pending lists the work that waits in a sandbox's copies.
func (m *Manager) Pending(ctx context.Context, name string, lines bool) (api.Pending, error) {
	_, set, err := m.withCopies(name)
	if err != nil {
		return api.Pending{}, err
	}
	return set.Pending(ctx, lines)
}

// PendingDiffs shows pending changes line by line, as they were listed.
func (m *Manager) PendingDiffs(ctx context.Context, name string, files []api.Reviewed) (api.Diffs, error) {
	_, set, err := m.withCopies(name)
	if err != nil {
		return api.Diffs{}, err
	}
	return set.Diffs(ctx, files)
}

// Apply brings work home from a sandbox's copies.
func (m *Manager) Apply(ctx context.Context, name string, request api.Apply) (api.Applied, error) {
	record, set, err := m.withCopies(name)
	if err != nil {
		return api.Applied{}, err
	}
	defer m.historyOf(record).Announce()
	return set.Apply(ctx, request)
}
