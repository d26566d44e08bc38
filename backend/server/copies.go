package server

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/api"
	"paddock/backend/sandbox/features"
	"paddock/backend/sandbox/history"
)

// An apply may name every file of a large change.
const maxApplyRequest = 64 << 20

// pendingWork is what waits in the copies of one sandbox, here or on a remote.
type pendingWork interface {
	Pending(ctx context.Context, lines bool) (api.Pending, error)
	PendingDiffs(ctx context.Context, files []api.Reviewed) (api.Diffs, error)
	Apply(ctx context.Context, request api.Apply) (api.Applied, error)
}

func copyRoute(id, route, description string) huma.Operation {
	op := operation(id, route, maxApplyRequest)
	op.Description = description
	return op
}

// These routes work whether or not the sandbox runs.
func (s *Server) routeCopies() {
	s.routeTransfers()
	routePending(s, func(_ context.Context, name string) pendingWork {
		return features.Work{Sandboxes: s.Sandboxes, Name: name}
	})
	register(s, copyRoute("sendEdits", "POST "+sandboxes+"/{name}/send",
		"Brings a sandbox's copies up to this computer's folders and commits, but for what the agent has changed too."),
		on(s, func(ctx context.Context, f *history.Feature, in *namedWith[api.SendEdits]) ([]api.EditsSent, error) {
			defer reportTask(ctx, localTasks{s}, in.Name, true)
			return f.SendEdits(ctx, in.Body)
		}))
	s.routeTasks()
}

func routePending(s *Server, workOf func(ctx context.Context, name string) pendingWork) {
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
	register(s, copyRoute("listPending", "GET "+sandbox+"/pending", "The files and commits that wait in the sandbox's copies."),
		func(ctx context.Context, in *pendingQuery) (api.Pending, error) {
			return workOf(ctx, in.Name).Pending(ctx, in.Lines)
		})
	register(s, copyRoute("getPendingDiff", "GET "+sandbox+"/pending/diff", "One pending change, line by line, as it was listed."),
		func(ctx context.Context, in *diffQuery) (api.Diff, error) {
			shown, err := workOf(ctx, in.Name).PendingDiffs(ctx, []api.Reviewed{{Folder: in.Folder, Path: in.Path, Hash: in.Hash}})
			if err == nil && len(shown.Diffs) == 0 {
				err = api.Errorf(api.CodeNotFound, "The server has no such change.").Then("List the changes again.")
			}
			if err != nil {
				return api.Diff{}, err
			}
			return shown.Diffs[0], nil
		})
	register(s, copyRoute("listPendingDiffs", "POST "+sandbox+"/pending/diffs", "Many pending changes, line by line, as they were listed."),
		func(ctx context.Context, in *namedWith[[]api.Reviewed]) (api.Diffs, error) {
			return workOf(ctx, in.Name).PendingDiffs(ctx, in.Body)
		})
	register(s, copyRoute("apply", "POST "+sandbox+"/apply",
		"Takes a checkpoint of the computer's folders, and brings files and commits home as they were listed."),
		func(ctx context.Context, in *namedWith[api.Apply]) (api.Applied, error) {
			return workOf(ctx, in.Name).Apply(ctx, in.Body)
		})
}
