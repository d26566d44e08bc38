package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/folder/mask"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/projectfile"
	"paddock/backend/task"
)

const sandboxes = local + "/sandboxes"

func (s *Server) routeSandboxes() {
	handle(s, "listSandboxes", "GET "+sandboxes, func(ctx context.Context, _ *none) ([]api.Sandbox, error) {
		s.Sandboxes.AwaitKnown(ctx)
		return s.Sandboxes.List(), nil
	})
	handle(s, "createSandbox", "POST "+sandboxes, func(ctx context.Context, in *body[api.CreateSandbox]) (api.Sandbox, error) {
		done, err := task.Prepare(ctx, &in.Body, s.Sandboxes.List())
		defer done()
		if err != nil {
			return api.Sandbox{}, err
		}
		return s.createSandbox(ctx, in.Body)
	})
	handle(s, "getSandbox", "GET "+sandboxes+"/{name}", func(_ context.Context, in *named) (api.Sandbox, error) {
		return s.Sandboxes.Get(in.Name)
	})
	handle(s, "changeImage", "PUT "+sandboxes+"/{name}/image", func(ctx context.Context, in *namedWith[api.ChangeImage]) (api.Sandbox, error) {
		return s.change(ctx, in.Name, api.ChangeSandbox{Image: &in.Body.Image, Confirmed: in.Body.Confirmed})
	})
	handle(s, "changeContainers", "PUT "+sandboxes+"/{name}/containers",
		func(ctx context.Context, in *namedWith[api.ChangeContainers]) (api.Sandbox, error) {
			return s.change(ctx, in.Name, api.ChangeSandbox{Containers: &in.Body.On, Confirmed: in.Body.Confirmed})
		})
	handle(s, "changeSandbox", "PATCH "+sandboxes+"/{name}", func(ctx context.Context, in *namedWith[api.ChangeSandbox]) (api.Sandbox, error) {
		return s.change(ctx, in.Name, in.Body)
	})
	handle(s, "changeShares", "PATCH "+sandboxes+"/{name}/shares",
		func(ctx context.Context, in *namedWith[api.ChangeShares]) (api.Sandbox, error) {
			return s.change(ctx, in.Name, api.ChangeSandbox{Shares: &in.Body, Confirmed: in.Body.Confirmed})
		})
	type folder struct {
		Path string `query:"path" required:"true"`
	}
	handle(s, "inspectFolder", "GET "+local+"/folders/facts", func(ctx context.Context, in *folder) (api.FolderFacts, error) {
		return mask.Inspect(ctx, in.Path, s.Sandboxes.Home.Folders()), nil
	})
	type removal struct {
		Name  string `path:"name"`
		Force bool   `query:"force" doc:"Also when a copy holds work that is not applied, or the engine is away."`
	}
	perform(s, "removeSandbox", "DELETE "+sandboxes+"/{name}", func(_ context.Context, in *removal) error {
		found, err := s.Sandboxes.Find(in.Name)
		if err != nil {
			return err
		}
		return found.Remove(in.Force)
	})
	handle(s, "startSandbox", "POST "+sandboxes+"/{name}/start", func(ctx context.Context, in *named) (api.Sandbox, error) {
		return s.alter(in.Name, func(found *sandbox.Sandbox) (api.Sandbox, error) { return found.Start(ctx) })
	})
	handle(s, "stopSandbox", "POST "+sandboxes+"/{name}/stop", func(_ context.Context, in *named) (api.Sandbox, error) {
		return s.alter(in.Name, (*sandbox.Sandbox).Stop)
	})
}

func (s *Server) alter(name string, alter func(*sandbox.Sandbox) (api.Sandbox, error)) (api.Sandbox, error) {
	found, err := s.Sandboxes.Find(name)
	if err != nil {
		return api.Sandbox{}, err
	}
	return alter(found)
}

func (s *Server) change(ctx context.Context, name string, change api.ChangeSandbox) (api.Sandbox, error) {
	return s.alter(name, func(found *sandbox.Sandbox) (api.Sandbox, error) {
		record := found.Record()
		if err := projectfile.Amend(&change, record.ProjectFile.Settings, record.Approval); err != nil {
			return api.Sandbox{}, err
		}
		return found.Change(ctx, change)
	})
}
