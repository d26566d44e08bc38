package server

import (
	"context"
	"net/http"
	"net/url"

	"paddock/backend/agent/dotfiles"
	"paddock/backend/api"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/agents"
)

const dotfilesPath = sandboxes + "/{name}/dotfiles"

// routeDotfiles follows routeRemotes. A set-up is always this computer's, wherever its sandbox is.
func (s *Server) routeDotfiles() {
	const maxBody = 2 * api.MaxDotfileBytes // in base 64, with the names
	register(s, operation("placeDotfiles", "PUT "+dotfilesPath, maxBody),
		func(ctx context.Context, in *namedWith[api.Dotfiles]) (api.Dotfiles, error) {
			return s.placeDotfiles(ctx, in.Name, in.Body)
		})
	s.routeBringing(s.placeDotfiles)
	s.aimed.routeBringing(func(ctx context.Context, name string, set api.Dotfiles) (placed api.Dotfiles, err error) {
		// The server is not told what stays here.
		sent := api.Dotfiles{Files: set.Files, Omitted: []api.OmittedDotfile{}}
		err = peerOf(ctx).Call(ctx, http.MethodPut, sandboxes+"/"+url.PathEscape(name)+"/dotfiles", sent, &placed)
		placed.Omitted = append(set.Omitted, placed.Omitted...)
		return placed, err
	})
}

func (s *Server) routeBringing(place func(ctx context.Context, name string, set api.Dotfiles) (api.Dotfiles, error)) {
	handle(s, "listDotfiles", "GET "+local+"/agents/{id}/dotfiles", func(_ context.Context, in *byID) (api.Dotfiles, error) {
		set, err := s.Access.Dotfiles(api.BringDotfiles{Agent: in.ID})
		return dotfiles.Listed(set), err
	})
	handle(s, "bringDotfiles", "POST "+dotfilesPath, func(ctx context.Context, in *namedWith[api.BringDotfiles]) (api.Dotfiles, error) {
		set, err := s.Access.Dotfiles(in.Body)
		if err != nil {
			return set, err
		}
		return place(ctx, in.Name, set)
	})
}

func (s *Server) placeDotfiles(ctx context.Context, name string, set api.Dotfiles) (api.Dotfiles, error) {
	f, err := sandbox.Find[*agents.Feature](s.Sandboxes, name)
	if err != nil {
		return api.Dotfiles{}, err
	}
	return f.PlaceDotfiles(ctx, set)
}
