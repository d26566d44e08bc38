package server

import (
	"context"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/sandbox/projectfile"
)

const projectPath = local + "/folders/project"

func (s *Server) routeProjectFile() {
	type folder struct {
		Path string `query:"path" required:"true"`
	}
	handle(s, "getProjectOffer", "GET "+projectPath, func(_ context.Context, in *folder) (api.ProjectOffer, error) {
		return inFolder(s, in.Path, s.Features.Projects.Of)
	})
	handle(s, "answerProject", "POST "+projectPath+"/answers", func(_ context.Context, in *body[api.AnswerProject]) (api.ProjectOffer, error) {
		return inFolder(s, in.Body.Path, func(folder string) (api.ProjectOffer, error) {
			return s.Features.Projects.Answer(folder, in.Body.Answers)
		})
	})
	handle(s, "initProject", "POST "+projectPath+"/file", func(_ context.Context, in *body[api.InitProject]) (api.ProjectFile, error) {
		return inFolder(s, in.Body.Path, func(folder string) (api.ProjectFile, error) { return projectfile.Write(folder, in.Body) })
	})
	handle(s, "getProjectSettings", "GET "+inSandbox+"/project-settings",
		on(s, func(ctx context.Context, f *projectfile.Feature, _ *named) (api.ProjectSettings, error) {
			return f.Settings(ctx)
		}))
}

// inFolder calls use with the real path of a folder that could be shared.
func inFolder[T any](s *Server, path string, use func(folder string) (T, error)) (result T, err error) {
	folders, err := share.Resolve([]api.Folder{{Path: path, Mode: api.ReadOnly}}, s.Sandboxes.Home.Folders())
	if err != nil {
		return result, err
	}
	return use(folders[0].Path)
}
