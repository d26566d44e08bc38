package task

import (
	"context"
	"slices"

	"paddock/backend/api"
)

// Prepare resolves a request's project, commit and name, if it is for a task whose folder is this computer's.
// Taken are the sandboxes that there are. The caller calls done once the sandbox is made, or is not.
func Prepare(ctx context.Context, request *api.CreateSandbox, taken []api.Sandbox) (done func(), err error) {
	switch {
	case request.Task == nil, len(request.Folders) > 0 && request.Folders[0].Sent != "":
		return func() {}, nil
	case len(request.Folders) == 0:
		return func() {}, api.Errorf(api.CodeInvalid, "A task needs a folder.").Then("Give the folder of a git repository.")
	}
	w := wish{*request.Task, request.Folders[0].Path, request.Name, request.Prompt}
	task, done, err := w.plan(ctx, taken)
	if w.Hold {
		request.Prompt = ""
	}
	request.Name, request.Task = w.name, &api.NewTask{Resolved: &task}
	request.Folders = slices.Concat([]api.Folder{{Path: task.Folder, Mode: api.Copy}}, request.Folders[1:])
	return done, err
}
