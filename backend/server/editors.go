package server

import (
	"cmp"
	"context"
	"strings"

	"paddock/backend/api"
	"paddock/backend/editor"
	"paddock/backend/editor/sshconfig"
)

// routeEditors has no location in its paths: the editor is this computer's, wherever the sandbox is.
func (s *Server) routeEditors() {
	handle(s, "listEditors", "GET /v1/editors", func(context.Context, *none) (api.Editors, error) {
		return editor.List(s.sshFiles()), nil
	})
	handle(s, "openEditor", "POST /v1/editors", s.openEditor)
}

func (s *Server) sshFiles() sshconfig.Files {
	return sshconfig.Files{Home: s.Sandboxes.Home, Program: s.Service.Program}
}

func (s *Server) openEditor(ctx context.Context, in *body[api.OpenEditor]) (opened api.OpenedEditor, err error) {
	files := s.sshFiles()
	state, err := s.getState(ctx, &located{})
	if err != nil {
		return opened, err
	}
	for _, sandbox := range state.Sandboxes {
		if strings.EqualFold(sandbox.Name, in.Body.Sandbox) && strings.EqualFold(sandbox.Location, cmp.Or(in.Body.Location, api.Local)) {
			return editor.Open(files, state, sandbox, in.Body.Editor, in.Body.AddInclude)
		}
	}
	return opened, api.Errorf(api.CodeNotFound, "There is no sandbox named %.70q.", in.Body.Sandbox).Then("See `paddock ls`.")
}
