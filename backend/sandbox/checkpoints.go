package sandbox

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/folder/undo"
)

// withHistory works on a sandbox's history, which needs no engine and no running sandbox.
func withHistory[Result any](m *Manager, name string, use func(undo.Sandbox) (Result, error)) (result Result, err error) {
	b, err := m.find(name)
	if err != nil {
		return result, err
	}
	return use(m.historyOf(m.read(b).record))
}

// TakeCheckpoint takes one now.
func (m *Manager) TakeCheckpoint(ctx context.Context, name, label string) (api.Checkpoint, error) {
	return withHistory(m, name, func(h undo.Sandbox) (api.Checkpoint, error) { return h.Take(ctx, api.OnDemand, label) })
}

// DeleteCheckpoint forgets one, pinned or not.
func (m *Manager) DeleteCheckpoint(name, id string) error {
	_, err := withHistoryAt(m, name, id, nil, func(h undo.Sandbox) (any, error) { return nil, h.Delete(id) })
	return err
}

// Changes lists what differs between two checkpoints, or between one and now.
func (m *Manager) Changes(ctx context.Context, name, since, until string, lines bool) (api.Changes, error) {
	return withHistoryAt(m, name, since, &until, func(h undo.Sandbox) (api.Changes, error) {
		return h.Changes(ctx, undo.Range{Since: since, Until: until}, lines)
	})
}

// Diff shows one of the changes.
func (m *Manager) Diff(ctx context.Context, name, since, until string, file api.FileRef) (api.Diff, error) {
	return withHistoryAt(m, name, since, &until, func(h undo.Sandbox) (api.Diff, error) {
		return h.Diff(ctx, undo.Range{Since: since, Until: until}, file)
	})
}

// Diffs shows many of the changes.
func (m *Manager) Diffs(ctx context.Context, name string, scope api.DiffScope) (api.Diffs, error) {
	return withHistoryAt(m, name, scope.Since, &scope.Until, func(h undo.Sandbox) (api.Diffs, error) { return h.Diffs(ctx, scope) })
}

// Versions lists those of one file that checkpoints hold.
func (m *Manager) Versions(name string, file api.FileRef) ([]api.FileVersion, error) {
	return withHistory(m, name, func(h undo.Sandbox) ([]api.FileVersion, error) { return h.Versions(file) })
}

// Protection says what checkpoints hold of each folder.
func (m *Manager) Protection(ctx context.Context, name string) ([]api.Protection, error) {
	return withHistory(m, name, func(h undo.Sandbox) ([]api.Protection, error) { return h.Protection(ctx) })
}

// SetBudget changes the space that checkpoints may take.
func (m *Manager) SetBudget(name string, change api.SetBudget) error {
	_, err := withHistory(m, name, func(h undo.Sandbox) (any, error) { return nil, h.SetBudget(change) })
	return err
}

// PlanUndo lists what an undo would touch.
func (m *Manager) PlanUndo(ctx context.Context, name string, scope api.UndoScope) (api.UndoPlan, error) {
	return withHistoryAt(m, name, scope.Since+scope.To, nil, func(h undo.Sandbox) (api.UndoPlan, error) { return h.Plan(ctx, scope) })
}
