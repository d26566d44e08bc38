package server

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"paddock/backend/api"
	"paddock/backend/folder/remotecopy"
	"paddock/backend/folder/undo"
	"paddock/backend/sandbox/projectfile"
)

func (s *Server) onRemote(ctx context.Context, name string) remotecopy.Sandbox {
	return s.RemoteCopies.At(peerOf(ctx).Name, peerOf(ctx), name)
}

// routeCourier takes over the calls to a remote that concern this computer's folders.
func (s *Server) routeCourier() {
	const sandbox = sandboxes + "/{name}"
	type removal struct {
		Name  string `path:"name"`
		Force bool   `query:"force"`
	}
	handle(s.aimed, "createSandbox", "POST "+sandboxes, func(ctx context.Context, in *body[api.CreateSandbox]) (api.Sandbox, error) {
		done, err := prepareRemoteTask(ctx, &in.Body)
		defer done()
		if err != nil {
			return api.Sandbox{}, err
		}
		if err := s.fillInForRemote(&in.Body); err != nil {
			return api.Sandbox{}, err
		}
		if err := s.keepStrict(ctx, &in.Body); err != nil {
			return api.Sandbox{}, err
		}
		keepZone(&in.Body)
		return s.onRemote(ctx, in.Body.Name).Create(ctx, in.Body)
	})
	handle(s.aimed, "changeShares", "PATCH "+sandbox+"/shares",
		func(ctx context.Context, in *namedWith[api.ChangeShares]) (api.Sandbox, error) {
			return s.onRemote(ctx, in.Name).ChangeShares(ctx, in.Body)
		})
	handle(s.aimed, "changeSandbox", "PATCH "+sandbox, func(ctx context.Context, in *namedWith[api.ChangeSandbox]) (api.Sandbox, error) {
		if choice := in.Body.FromFolder; choice != nil { // this computer must know too, as it sends the files
			projectfile.AddHidden(&in.Body, choice.Settings.Hide)
		}
		return s.onRemote(ctx, in.Name).Change(ctx, in.Body)
	})
	perform(s.aimed, "removeSandbox", "DELETE "+sandbox, func(ctx context.Context, in *removal) error {
		return s.onRemote(ctx, in.Name).Remove(ctx, in.Force)
	})
	handle(s.aimed, "sendEdits", "POST "+sandbox+"/send", func(ctx context.Context, in *namedWith[api.SendEdits]) ([]api.EditsSent, error) {
		defer reportTask(ctx, remoteTasks{s}, in.Name, true)
		return s.onRemote(ctx, in.Name).SendEdits(ctx, in.Body)
	})
	perform(s.aimed, "cancelJob", "POST "+local+"/jobs/{id}/cancel", func(ctx context.Context, in *byID) error {
		if s.RemoteCopies.Cancel(in.ID) {
			return nil
		}
		return peerOf(ctx).Call(ctx, http.MethodPost, local+"/jobs/"+url.PathEscape(in.ID)+"/cancel", nil, nil)
	})
	routePending(s.aimed, func(ctx context.Context, name string) pendingWork { return s.onRemote(ctx, name) })
	s.routeApplyHistory()
	s.routeRemoteTasks()
}

// routeApplyHistory answers for the checkpoints from before an apply, which lie on this computer.
func (s *Server) routeApplyHistory() {
	const sandbox = sandboxes + "/{name}"
	type checkpointID struct {
		Name string `path:"name"`
		ID   string `path:"id"`
	}
	type changesQuery struct {
		Name   string `path:"name"`
		Since  string `query:"since"`
		Until  string `query:"until"`
		Lines  bool   `query:"lines"`
		Folder string `query:"folder"`
		Path   string `query:"path"`
	}
	query := func(in *changesQuery) string {
		return "?" + url.Values{"since": {in.Since}, "until": {in.Until}, "lines": {strconv.FormatBool(in.Lines)},
			"folder": {in.Folder}, "path": {in.Path}}.Encode()
	}
	handle(s.aimed, "listCheckpoints", "GET "+sandbox+"/checkpoints",
		func(ctx context.Context, in *checkpointsQuery) ([]api.Checkpoint, error) {
			return in.answer(s.onRemote(ctx, in.Name).Checkpoints(ctx))
		})
	perform(s.aimed, "deleteCheckpoint", "DELETE "+sandbox+"/checkpoints/{id}", func(ctx context.Context, in *checkpointID) error {
		return s.onRemote(ctx, in.Name).DeleteCheckpoint(ctx, in.ID)
	})
	handle(s.aimed, "listChanges", "GET "+sandbox+"/changes", func(ctx context.Context, in *changesQuery) (api.Changes, error) {
		return remotecopy.Since(ctx, s.onRemote(ctx, in.Name), in.Since, &in.Until,
			func(here undo.Sandbox) (api.Changes, error) {
				return here.Changes(ctx, undo.Range{Since: in.Since, Until: in.Until}, in.Lines)
			},
			func() (string, string, any) { return http.MethodGet, "/changes" + query(in), nil })
	})
	handle(s.aimed, "getDiff", "GET "+sandbox+"/diff", func(ctx context.Context, in *changesQuery) (api.Diff, error) {
		return remotecopy.Since(ctx, s.onRemote(ctx, in.Name), in.Since, &in.Until,
			func(here undo.Sandbox) (api.Diff, error) {
				return here.Diff(ctx, undo.Range{Since: in.Since, Until: in.Until}, api.FileRef{Folder: in.Folder, Path: in.Path})
			},
			func() (string, string, any) { return http.MethodGet, "/diff" + query(in), nil })
	})
	handle(s.aimed, "listDiffs", "POST "+sandbox+"/diffs", func(ctx context.Context, in *namedWith[api.DiffScope]) (api.Diffs, error) {
		return remotecopy.Since(ctx, s.onRemote(ctx, in.Name), in.Body.Since, &in.Body.Until,
			func(here undo.Sandbox) (api.Diffs, error) { return here.Diffs(ctx, in.Body) },
			func() (string, string, any) { return http.MethodPost, "/diffs", in.Body })
	})
	register(s.aimed, operation("planUndo", "POST "+sandbox+"/undo/plan", maxUndoRequest),
		func(ctx context.Context, in *namedWith[api.UndoScope]) (api.UndoPlan, error) {
			return remotecopy.Since(ctx, s.onRemote(ctx, in.Name), in.Body.Since+in.Body.To, new(string),
				func(here undo.Sandbox) (api.UndoPlan, error) { return here.Plan(ctx, in.Body) },
				func() (string, string, any) { return http.MethodPost, "/undo/plan", in.Body })
		})
	register(s.aimed, operation("undo", "POST "+sandbox+"/undo", maxUndoRequest),
		func(ctx context.Context, in *namedWith[api.Undo]) (api.Undone, error) {
			return s.onRemote(ctx, in.Name).Undo(ctx, in.Body)
		})
}
