package server

import (
	"context"
	"net/http"
	"slices"

	"paddock/backend/api"
	"paddock/backend/task"
)

// routeRemoteTasks takes over the calls about a remote's tasks whose projects lie on this computer.
func (s *Server) routeRemoteTasks() {
	routeLanding(s.aimed, remoteTasks{s})
	handle(s.aimed, "getTask", "GET "+taskPath, func(ctx context.Context, in *named) (measured api.Task, err error) {
		reportTask(ctx, remoteTasks{s}, in.Name, false)
		err = remoteSandbox{in.Name}.call(ctx, http.MethodGet, "/task", nil, &measured)
		return measured, err
	})
}

type remoteTasks struct{ *Server }

func (r remoteTasks) find(ctx context.Context, name string) (task.Task, bool, error) {
	c, here, err := r.onRemote(ctx, name).TaskCopy(ctx)
	return task.Task{Copy: c, Sandbox: remoteSandbox{name}}, here, err
}

func (r remoteTasks) beside(ctx context.Context, t task.Task) []string {
	names := r.onRemote(ctx, t.Copy.Sandbox).Tasks(t.Copy.Folder)
	return slices.DeleteFunc(names, func(name string) bool { return name == t.Copy.Sandbox })
}

// prepareRemoteTask is task.Prepare for a request to a remote. The server itself resolves a task on a folder of its own.
func prepareRemoteTask(ctx context.Context, request *api.CreateSandbox) (done func(), err error) {
	if request.Task == nil || len(request.Folders) > 0 && request.Folders[0].OnServer {
		return func() {}, nil
	}
	var taken []api.Sandbox
	if err := peerOf(ctx).Call(ctx, http.MethodGet, sandboxes, nil, &taken); err != nil {
		return func() {}, err
	}
	return task.Prepare(ctx, request, taken)
}
