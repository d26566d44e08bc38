package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/sandbox/setup"
)

func (s *Server) routeProject() {
	type folder struct {
		Path string `query:"path" required:"true"`
	}
	handle(s, "suggestSetup", "GET "+local+"/folders/setup", func(_ context.Context, in *folder) (api.SetupSuggestions, error) {
		return inFolder(s, in.Path, setup.Suggest)
	})
	handle(s, "steerSetup", "POST "+inSandbox+"/setup",
		on(s, func(_ context.Context, f *setup.Feature, in *namedWith[api.SteerSetup]) (api.Sandbox, error) {
			return f.Steer(in.Body.Action)
		}))
	type position struct {
		Name string `path:"name"`
		From int64  `query:"from" minimum:"0" doc:"The next of an earlier answer for the same run."`
	}
	handle(s, "getSetupLog", "GET "+inSandbox+"/setup/log",
		on(s, func(_ context.Context, f *setup.Feature, in *position) (api.SetupLog, error) {
			return f.Output(in.From)
		}))
}
