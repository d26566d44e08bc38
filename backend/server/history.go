package server

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/api"
)

// An undo may name every file of a large change.
const maxUndoRequest = 32 << 20

type checkpointsQuery struct {
	Name string `path:"name"`
	Fold bool   `query:"fold" doc:"List a run of your saves, or of one command's checkpoints, as its newest."`
}

func (q *checkpointsQuery) answer(list []api.Checkpoint, err error) ([]api.Checkpoint, error) {
	if q.Fold {
		list = api.FoldCheckpoints(list)
	}
	return list, err
}

// These routes work whether or not the sandbox runs.
func (s *Server) routeHistory() {
	const sandbox = sandboxes + "/{name}"
	type checkpointID struct {
		Name string `path:"name"`
		ID   string `path:"id"`
	}
	type changesQuery struct {
		Name  string `path:"name"`
		Since string `query:"since" doc:"A checkpoint's id; left out, the start of the last turn that changed a file."`
		Until string `query:"until" doc:"A checkpoint's id; left out, now."`
		Lines bool   `query:"lines" doc:"Count added and removed lines."`
	}
	type diffQuery struct {
		Name   string `path:"name"`
		Since  string `query:"since" doc:"As for the changes."`
		Until  string `query:"until"`
		Folder string `query:"folder" required:"true"`
		Path   string `query:"path" required:"true"`
	}
	type versionsQuery struct {
		Name   string `path:"name"`
		Folder string `query:"folder" doc:"Left out, any of them."`
		Path   string `query:"path" required:"true"`
	}
	described := func(id, route, description string) huma.Operation {
		op := operation(id, route, maxUndoRequest)
		op.Description = description
		return op
	}
	register(s, described("listCheckpoints", "GET "+sandbox+"/checkpoints", "The checkpoints of the sandbox's folders, newest first."),
		func(_ context.Context, in *checkpointsQuery) ([]api.Checkpoint, error) {
			return in.answer(s.Sandboxes.Checkpoints(in.Name))
		})
	register(s, described("listVersions", "GET "+sandbox+"/versions", "The versions of one file that checkpoints hold, newest first."),
		func(_ context.Context, in *versionsQuery) ([]api.FileVersion, error) {
			return s.Sandboxes.Versions(in.Name, api.FileRef{Folder: in.Folder, Path: in.Path})
		})
	handle(s, "takeCheckpoint", "POST "+sandbox+"/checkpoints", func(ctx context.Context, in *namedWith[*api.TakeCheckpoint]) (api.Checkpoint, error) {
		if in.Body == nil {
			in.Body = &api.TakeCheckpoint{}
		}
		return s.Sandboxes.TakeCheckpoint(ctx, in.Name, in.Body.Label)
	})
	perform(s, "deleteCheckpoint", "DELETE "+sandbox+"/checkpoints/{id}", func(_ context.Context, in *checkpointID) error {
		return s.Sandboxes.DeleteCheckpoint(in.Name, in.ID)
	})
	register(s, described("listChanges", "GET "+sandbox+"/changes", "What differs between two checkpoints, or between one and now."),
		func(ctx context.Context, in *changesQuery) (api.Changes, error) {
			return s.Sandboxes.Changes(ctx, in.Name, in.Since, in.Until, in.Lines)
		})
	register(s, described("getDiff", "GET "+sandbox+"/diff", "One of the changes, line by line."),
		func(ctx context.Context, in *diffQuery) (api.Diff, error) {
			return s.Sandboxes.Diff(ctx, in.Name, in.Since, in.Until, api.FileRef{Folder: in.Folder, Path: in.Path})
		})
	handle(s, "listDiffs", "POST "+sandbox+"/diffs", func(ctx context.Context, in *namedWith[api.DiffScope]) (api.Diffs, error) {
		return s.Sandboxes.Diffs(ctx, in.Name, in.Body)
	})
	register(s, described("getProtection", "GET "+sandbox+"/protection", "For each folder, the space that checkpoints use and what they leave out."),
		func(ctx context.Context, in *named) ([]api.Protection, error) {
			return s.Sandboxes.Protection(ctx, in.Name)
		})
	perform(s, "setBudget", "PUT "+sandbox+"/protection/budget", func(_ context.Context, in *namedWith[api.SetBudget]) error {
		return s.Sandboxes.SetBudget(in.Name, in.Body)
	})
	register(s, described("planUndo", "POST "+sandbox+"/undo/plan", "Lists what an undo would touch, and changes nothing."),
		func(ctx context.Context, in *namedWith[api.UndoScope]) (api.UndoPlan, error) {
			return s.Sandboxes.PlanUndo(ctx, in.Name, in.Body)
		})
	register(s, described("undo", "POST "+sandbox+"/undo", "Takes a checkpoint, and carries out a plan. A file that has changed since it was listed is kept."),
		func(ctx context.Context, in *namedWith[api.Undo]) (api.Undone, error) {
			return s.Sandboxes.Undo(ctx, in.Name, in.Body)
		})
}
