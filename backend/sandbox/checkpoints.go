package sandbox

import (
	"context"

	"paddock/backend/api"
)

var errNoCheckpoints = api.Errorf(api.CodeUnavailable, "This build takes no checkpoints.").Then("Use a newer one.")

// Checkpoints lists the checkpoints of a sandbox's folders, newest first.
func (m *Manager) Checkpoints(string) ([]api.Checkpoint, error) { return nil, errNoCheckpoints }

// TakeCheckpoint takes one now.
func (m *Manager) TakeCheckpoint(context.Context, string, string) (api.Checkpoint, error) {
	return api.Checkpoint{}, errNoCheckpoints
}

// DeleteCheckpoint forgets one, pinned or not.
func (m *Manager) DeleteCheckpoint(string, string) error { return errNoCheckpoints }

// Changes lists what differs between two checkpoints, or between one and now.
func (m *Manager) Changes(context.Context, string, string, string, bool) (api.Changes, error) {
	return api.Changes{}, errNoCheckpoints
}

// Diff shows one of the changes.
func (m *Manager) Diff(context.Context, string, string, string, api.FileRef) (api.Diff, error) {
	return api.Diff{}, errNoCheckpoints
}

// Protection says what checkpoints hold of each folder.
func (m *Manager) Protection(context.Context, string) ([]api.Protection, error) {
	return nil, errNoCheckpoints
}

// SetBudget changes the space that checkpoints may take.
func (m *Manager) SetBudget(string, api.SetBudget) error { return errNoCheckpoints }

// PlanUndo lists what an undo would touch.
func (m *Manager) PlanUndo(context.Context, string, api.UndoScope) (api.UndoPlan, error) {
	return api.UndoPlan{}, errNoCheckpoints
}

// Undo carries out a plan.
func (m *Manager) Undo(context.Context, string, api.Undo) (api.Undone, error) {
	return api.Undone{}, errNoCheckpoints
}
