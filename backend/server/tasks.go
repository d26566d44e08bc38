package server

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"paddock/backend/api"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/prompts"
	"paddock/backend/task"
)

const (
	taskPath   = sandboxes + "/{name}/task"
	reviewPath = sandboxes + "/{name}/review"
)

// These routes work whether or not the sandbox runs.
func (s *Server) routeTasks() {
	type folder struct {
		Path string `query:"path" required:"true" doc:"The repository, or a folder in it."`
	}
	type outcome struct {
		Name    string `path:"name"`
		Recount bool   `query:"recount"`
		Body    api.TaskOutcome
	}
	handle(s, "listBranches", "GET "+local+"/folders/branches", func(ctx context.Context, in *folder) (api.Branches, error) {
		return task.Branches(ctx, in.Path)
	})
	register(s, copyRoute("getTask", "GET "+taskPath, "Measures a task against its base as both are now."),
		on(s, func(ctx context.Context, f *task.Feature, _ *named) (api.Task, error) { return f.Measure(ctx) }))
	perform(s, "noteTaskOutcome", "PUT "+taskPath+"/outcome", do(s, func(ctx context.Context, f *task.Feature, in *outcome) error {
		return f.Note(ctx, in.Body, in.Recount)
	}))
	perform(s, "revertTaskFile", "POST "+taskPath+"/revert",
		do(s, func(ctx context.Context, f *task.Feature, in *namedWith[api.RevertFile]) error {
			return f.Revert(ctx, in.Body)
		}))
	register(s, copyRoute("resolveTask", "POST "+taskPath+"/resolve", "Asks the agent to resolve the conflicts that an update has left."),
		on(s, func(ctx context.Context, f *task.Feature, _ *named) (api.Sandbox, error) {
			prompt, err := f.ResolvePrompt(ctx)
			if err != nil {
				return api.Sandbox{}, err
			}
			return sandbox.Of[*prompts.Feature](f.Sandbox).Tell(ctx, prompt)
		}))
	routeLanding(s, localTasks{s})
	s.routeReview()
}

func (s *Server) routeReview() {
	type reviewQuery struct {
		Name string `path:"name"`
		Turn int    `query:"turn" minimum:"0" doc:"A turn's number, in any sandbox. Left out, the whole task."`
	}
	type fileQuery struct {
		Name   string `path:"name"`
		Turn   int    `query:"turn" minimum:"0" doc:"As for the review."`
		Folder string `query:"folder" doc:"For a turn. Left out, any of them."`
		Path   string `query:"path" required:"true" maxLength:"4096"`
		From   string `query:"from" maxLength:"4096" doc:"As it was listed."`
		Hash   string `query:"hash" maxLength:"200" doc:"As it was listed. For a whole task, other content is then refused."`
	}
	register(s, copyRoute("listTurns", "GET "+reviewPath+"/turns", "The turns that can be reviewed alone, oldest first."),
		on(s, func(_ context.Context, f *task.Feature, _ *named) ([]api.Turn, error) {
			return f.History.Work().Turns()
		}))
	register(s, copyRoute("getReview", "GET "+reviewPath, "The files of a whole task against its base, committed or not, or of one turn."),
		on(s, func(ctx context.Context, f *task.Feature, in *reviewQuery) (api.Review, error) {
			if in.Turn > 0 {
				return f.History.Work().Review(ctx, in.Turn)
			}
			return f.Review(ctx)
		}))
	register(s, copyRoute("getReviewedFile", "GET "+reviewPath+"/file", "One file of a review, whole, before and after."),
		on(s, func(ctx context.Context, f *task.Feature, in *fileQuery) (api.FileSides, error) {
			if in.Turn > 0 {
				return f.History.Work().Sides(ctx, in.Turn, api.FileRef{Folder: in.Folder, Path: in.Path}, in.From)
			}
			return f.Sides(ctx, in.Path, in.From, in.Hash)
		}))
}

// taskList is the tasks of one machine, as far as their projects lie on this computer.
type taskList interface {
	find(ctx context.Context, name string) (t task.Task, here bool, err error)
	// beside names those that may have the same project.
	beside(ctx context.Context, t task.Task) []string
}

// routeLanding has the calls that act on a task's project. One for a remote's own folder is passed on.
func routeLanding(s *Server, tasks taskList) {
	register(s, copyRoute("landTask", "POST "+taskPath+"/land", "Commits a task's work, and merges or pushes its branch."),
		func(ctx context.Context, in *namedWith[api.Land]) (api.Landed, error) {
			return inProject(ctx, tasks, in.Name, "/land", in.Body, func(t task.Task) (api.Landed, error) { return t.Land(ctx, in.Body) })
		})
	register(s, copyRoute("undoLanding", "POST "+taskPath+"/land/undo", "Takes a task's last landing back."),
		func(ctx context.Context, in *named) (api.Landing, error) {
			return inProject(ctx, tasks, in.Name, "/land/undo", nil, func(t task.Task) (api.Landing, error) { return t.UndoLanding(ctx) })
		})
	register(s, copyRoute("updateTask", "POST "+taskPath+"/update", "Sends the base's new commits, and merges them inside."),
		func(ctx context.Context, in *namedWith[api.UpdateTask]) (api.Updated, error) {
			return inProject(ctx, tasks, in.Name, "/update", in.Body, func(t task.Task) (api.Updated, error) { return t.Update(ctx, in.Body) })
		})
}

// inProject acts on a task, and then lets the project's other tasks know how far behind they are.
func inProject[Result any](
	ctx context.Context, tasks taskList, name, route string, body any, act func(task.Task) (Result, error),
) (result Result, err error) {
	t, here, err := tasks.find(ctx, name)
	if err != nil {
		return result, err
	}
	if !here {
		err = remoteSandbox{name}.call(ctx, http.MethodPost, "/task"+route, body, &result)
		return result, err
	}
	if result, err = act(t); err == nil {
		for _, other := range tasks.beside(ctx, t) {
			reportTask(ctx, tasks, other, false)
		}
	}
	return result, err
}

// reportTask brings a sandbox's figures up to date, if it is a task. They are only ever shown, so a failure is passed over.
func reportTask(ctx context.Context, tasks taskList, name string, recount bool) {
	if t, here, err := tasks.find(ctx, name); here && err == nil {
		_ = t.Report(ctx, recount)
	}
}

type localTasks struct{ *Server }

func (l localTasks) find(_ context.Context, name string) (task.Task, bool, error) {
	f, err := sandbox.Find[*task.Feature](l.Sandboxes, name)
	if err != nil {
		return task.Task{}, true, err
	}
	t, err := f.Task()
	return t, true, err
}

func (l localTasks) beside(_ context.Context, t task.Task) (names []string) {
	for _, other := range l.Sandboxes.List() {
		if other.Task != nil && other.Task.Folder == t.Copy.Folder && other.Name != t.Copy.Sandbox {
			names = append(names, other.Name)
		}
	}
	return names
}

// remoteSandbox is one on the remote that a call is aimed at.
type remoteSandbox struct{ name string }

func (r remoteSandbox) call(ctx context.Context, method, route string, body, result any) error {
	return peerOf(ctx).Call(ctx, method, sandboxes+"/"+url.PathEscape(r.name)+route, body, result)
}

func (r remoteSandbox) Described(ctx context.Context) (described api.Sandbox, err error) {
	err = r.call(ctx, http.MethodGet, "", nil, &described)
	return described, err
}

func (r remoteSandbox) Note(ctx context.Context, outcome api.TaskOutcome, recount bool) error {
	return r.call(ctx, http.MethodPut, "/task/outcome?recount="+strconv.FormatBool(recount), outcome, nil)
}

// land is for a task on a folder of the server's own.
func (d *deviceCall) land(request api.Land) error {
	return d.need(api.Allowances{Host: request.Push || request.PR}, "push with the login of the server's owner")
}
