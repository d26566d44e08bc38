package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/sandbox/projectfile"
)

// fillIn adds to a request for a sandbox on this computer what it leaves to the project, and to the defaults.
func (s *Server) fillIn(request *api.CreateSandbox) error {
	settings, err := s.Store.Settings()
	if err != nil {
		return err
	}
	if err := s.Features.Projects.Choose(request); err != nil {
		return err
	}
	return projectfile.Fill(request, settings.Approval)
}

// fillInForRemote does the part of fillIn that cannot be left to the server: the folder and the
// answers about it are here, and what is hidden must never be sent. The mode is for keepStrict and the server.
func (s *Server) fillInForRemote(request *api.CreateSandbox) error {
	if len(request.Folders) > 0 && !request.Folders[0].OnServer {
		if err := s.Features.Projects.Choose(request); err != nil {
			return err
		}
	}
	return projectfile.Fill(request, api.ApprovalAlways)
}

// createSandbox makes one on this computer. A refusal may be of a cap that the person never typed, so it says where those are from.
func (s *Server) createSandbox(ctx context.Context, request api.CreateSandbox) (api.Sandbox, error) {
	if err := s.fillIn(&request); err != nil {
		return api.Sandbox{}, err
	}
	created, err := s.Sandboxes.Create(ctx, request)
	if choice := request.FromFolder; api.HasCode(err, api.CodeInvalid) && choice != nil && choice.Settings.ChangeCaps != (api.ChangeCaps{}) {
		err = api.AsError(err).Then("%s The project's %s sets caps, and your own win over those.", api.AsError(err).Next, api.ProjectFileName)
	}
	return created, err
}
