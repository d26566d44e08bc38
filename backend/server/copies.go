package server

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/api"
)

// An apply may name every file of a large change.
const maxApplyRequest = 64 << 20

// These routes work whether or not the sandbox runs.
func (s *Server) routeCopies() {
	const sandbox = sandboxes + "/{name}"
	type pendingQuery struct {
		Name  string `path:"name"`
		Lines bool   `query:"lines" doc:"Count added and removed lines."`
	}
	type diffQuery struct {
		Name   string `path:"name"`
		Folder string `query:"folder" required:"true"`
		Path   string `query:"path" required:"true"`
		Hash   string `query:"hash" required:"true" doc:"As it was listed."`
	}
	described := func(id, route, description string) huma.Operation {
		op := operation(id, route, maxApplyRequest)
		op.Description = description
		return op
	}
	register(s, described("listPending", "GET "+sandbox+"/pending", "The files and commits that wait in the sandbox's copies."),
		func(ctx context.Context, in *pendingQuery) (api.Pending, error) {
			return s.Sandboxes.Pending(ctx, in.Name, in.Lines)
		})
	register(s, described("getPendingDiff", "GET "+sandbox+"/pending/diff", "One pending change, line by line, as it was listed."),
		func(ctx context.Context, in *diffQuery) (api.Diff, error) {
			shown, err := s.Sandboxes.PendingDiffs(ctx, in.Name, []api.Reviewed{{Folder: in.Folder, Path: in.Path, Hash: in.Hash}})
			if err != nil {
				return api.Diff{}, err
			}
			return shown.Diffs[0], nil
		})
	register(s, described("listPendingDiffs", "POST "+sandbox+"/pending/diffs", "Many pending changes, line by line, as they were listed."),
		func(ctx context.Context, in *namedWith[[]api.Reviewed]) (api.Diffs, error) {
			return s.Sandboxes.PendingDiffs(ctx, in.Name, in.Body)
		})
	register(s, described("apply", "POST "+sandbox+"/apply", "Takes a checkpoint of the computer's folders, and brings files and commits home as they were listed."),
		func(ctx context.Context, in *namedWith[api.Apply]) (api.Applied, error) {
			return s.Sandboxes.Apply(ctx, in.Name, in.Body)
		})
}
