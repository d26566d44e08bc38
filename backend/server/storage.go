package server

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"paddock/backend/api"
	"paddock/backend/sandbox/software"
)

const workspaceZip = local + "/storage/workspaces/{id}/zip"

func (s *Server) routeStorage() {
	type engineQuery struct {
		Endpoint string `query:"endpoint"`
	}
	type storageQuery struct {
		Endpoint   string `query:"endpoint"`
		Unmeasured bool   `query:"unmeasured" doc:"Answer at once. Only images and set-ups then have their sizes."`
	}
	handle(s, "getStorage", "GET "+local+"/storage", func(ctx context.Context, in *storageQuery) (api.Storage, error) {
		if s.Sandboxes.AwaitKnown(ctx); in.Unmeasured {
			return s.Storage.ListUnmeasured(ctx, in.Endpoint)
		}
		return s.Storage.List(ctx, in.Endpoint)
	})
	handle(s, "clean", "POST "+local+"/storage/clean", func(ctx context.Context, in *body[api.Clean]) (api.Cleaned, error) {
		s.Sandboxes.AwaitKnown(ctx)
		return s.Storage.Clean(ctx, in.Body)
	})
	perform(s, "removeStored", "POST "+local+"/storage/remove", func(ctx context.Context, in *body[api.RemoveStored]) error {
		return s.Storage.Remove(ctx, in.Body)
	})
	download(s, "downloadWorkspace", "GET "+workspaceZip, func(ctx context.Context, in *byID) (func(huma.Context) error, error) {
		write, err := s.Storage.Archive(ctx, in.ID)
		return func(response huma.Context) error { return write(response.BodyWriter()) }, err
	})
	handle(s, "listSavedImages", "GET "+local+"/saved-images", func(ctx context.Context, in *engineQuery) ([]api.SavedImage, error) {
		return s.Images.Saved(ctx, in.Endpoint)
	})
	handle(s, "saveImage", "POST "+sandboxes+"/{name}/image",
		on(s, func(_ context.Context, f *software.Image, in *namedWith[api.SaveImage]) (api.SavedImage, error) {
			return f.Save(in.Body)
		}))
}
