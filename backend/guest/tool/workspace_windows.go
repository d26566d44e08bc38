package tool

import (
	"context"

	"paddock/backend/api"
)

var errWindows = api.Errorf(api.CodeUnavailable, "The tools cannot run directly on Windows.").
	Then("Use a sandbox in a container.")

// Exec is not available on Windows.
func (Box) Exec(context.Context, api.ExecArgs, func(text string)) (api.ExecResult, error) {
	return api.ExecResult{}, errWindows
}

// Read is not available on Windows.
func (Box) Read(context.Context, api.ReadArgs) (api.ReadResult, error) {
	return api.ReadResult{}, errWindows
}

// Write is not available on Windows.
func (Box) Write(context.Context, api.WriteArgs) (api.WriteResult, error) {
	return api.WriteResult{}, errWindows
}

// Edit is not available on Windows.
func (Box) Edit(context.Context, api.EditArgs) (api.WriteResult, error) {
	return api.WriteResult{}, errWindows
}

// Glob is not available on Windows.
func (Box) Glob(context.Context, api.GlobArgs) (api.GlobResult, error) {
	return api.GlobResult{}, errWindows
}

// Grep is not available on Windows.
func (Box) Grep(context.Context, api.GrepArgs) (api.GrepResult, error) {
	return api.GrepResult{}, errWindows
}
