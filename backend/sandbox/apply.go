package sandbox

import (
	"context"

	"paddock/backend/api"
)

var errNoCopies = api.Errorf(api.CodeUnavailable, "This build makes no copies.").Then("Share the folder as live.")

// Pending lists the work that waits in a sandbox's copies.
func (m *Manager) Pending(context.Context, string, bool) (api.Pending, error) {
	return api.Pending{}, errNoCopies
}

// PendingDiffs shows pending changes line by line, as they were listed.
func (m *Manager) PendingDiffs(context.Context, string, []api.Reviewed) (api.Diffs, error) {
	return api.Diffs{}, errNoCopies
}

// Apply brings work home from a sandbox's copies.
func (m *Manager) Apply(context.Context, string, api.Apply) (api.Applied, error) {
	return api.Applied{}, errNoCopies
}
