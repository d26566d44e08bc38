package server

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/api"
	"paddock/backend/folder/undo"
	"paddock/backend/sandbox/history"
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
		on(s, func(_ context.Context, f *history.Feature, in *checkpointsQuery) ([]api.Checkpoint, error) {
			return in.answer(f.Checkpoints())
		}))
	register(s, described("listVersions", "GET "+sandbox+"/versions", "The versions of one file that checkpoints hold, newest first."),
		on(s, func(_ context.Context, f *history.Feature, in *versionsQuery) ([]api.FileVersion, error) {
			return f.Work().Versions(api.FileRef{Folder: in.Folder, Path: in.Path})
		}))
	handle(s, "takeCheckpoint", "POST "+sandbox+"/checkpoints",
		on(s, func(ctx context.Context, f *history.Feature, in *namedWith[*api.TakeCheckpoint]) (api.Checkpoint, error) {
			if in.Body == nil {
				in.Body = &api.TakeCheckpoint{}
			}
			return f.Work().Take(ctx, api.OnDemand, in.Body.Label)
		}))
	perform(s, "deleteCheckpoint", "DELETE "+sandbox+"/checkpoints/{id}",
		do(s, func(_ context.Context, f *history.Feature, in *checkpointID) error {
			return f.At(in.ID, nil).Delete(in.ID)
		}))
	register(s, described("listChanges", "GET "+sandbox+"/changes", "What differs between two checkpoints, or between one and now."),
		on(s, func(ctx context.Context, f *history.Feature, in *changesQuery) (api.Changes, error) {
			h := f.At(in.Since, &in.Until)
			return h.Changes(ctx, undo.Range{Since: in.Since, Until: in.Until}, in.Lines)
		}))
	register(s, described("getDiff", "GET "+sandbox+"/diff", "One of the changes, line by line."),
		on(s, func(ctx context.Context, f *history.Feature, in *diffQuery) (api.Diff, error) {
			h := f.At(in.Since, &in.Until)
			return h.Diff(ctx, undo.Range{Since: in.Since, Until: in.Until}, api.FileRef{Folder: in.Folder, Path: in.Path})
		}))
	handle(s, "listDiffs", "POST "+sandbox+"/diffs",
		on(s, func(ctx context.Context, f *history.Feature, in *namedWith[api.DiffScope]) (api.Diffs, error) {
			h := f.At(in.Body.Since, &in.Body.Until)
			return h.Diffs(ctx, in.Body)
		}))
	register(s, described("getProtection", "GET "+sandbox+"/protection",
		"For each folder, the space that checkpoints use and what they leave out."),
		on(s, func(ctx context.Context, f *history.Feature, _ *named) ([]api.Protection, error) {
			return f.Work().Protection(ctx)
		}))
	perform(s, "setBudget", "PUT "+sandbox+"/protection/budget",
		do(s, func(_ context.Context, f *history.Feature, in *namedWith[api.SetBudget]) error {
			return f.Work().SetBudget(in.Body)
		}))
	register(s, described("planUndo", "POST "+sandbox+"/undo/plan", "Lists what an undo would touch, and changes nothing."),
		on(s, func(ctx context.Context, f *history.Feature, in *namedWith[api.UndoScope]) (api.UndoPlan, error) {
			return f.At(in.Body.Since+in.Body.To, nil).Plan(ctx, in.Body)
		}))
	register(s, described("undo", "POST "+sandbox+"/undo",
		"Takes a checkpoint, and carries out a plan. A file that has changed since it was listed is kept."),
		on(s, func(ctx context.Context, f *history.Feature, in *namedWith[api.Undo]) (api.Undone, error) {
			return f.Undo(ctx, in.Body)
		}))
}
