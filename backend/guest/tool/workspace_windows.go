package tool

import (
	"context"

	"paddock/backend/api"
)

var errWindows = api.Errorf(api.CodeUnavailable, "The tools cannot run directly on Windows.").
	Then("Use a sandbox in a container.")

// Exec is not available on Windows.
func (Workspace) Exec(context.Context, api.ExecArgs, func(text string)) (api.ExecResult, error) {
	return api.ExecResult{}, errWindows
}

// Read is not available on Windows.
func (Workspace) Read(context.Context, api.ReadArgs) (api.ReadResult, error) {
	return api.ReadResult{}, errWindows
}

// Write is not available on Windows.
func (Workspace) Write(context.Context, api.WriteArgs) (api.WriteResult, error) {
	return api.WriteResult{}, errWindows
}

// Edit is not available on Windows.
func (Workspace) Edit(context.Context, api.EditArgs) (api.WriteResult, error) {
	return api.WriteResult{}, errWindows
}

// Glob is not available on Windows.
func (Workspace) Glob(context.Context, api.GlobArgs) (api.GlobResult, error) {
	return api.GlobResult{}, errWindows
}

// Grep is not available on Windows.
func (Workspace) Grep(context.Context, api.GrepArgs) (api.GrepResult, error) {
	return api.GrepResult{}, errWindows
}
