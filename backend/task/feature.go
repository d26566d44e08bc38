package task

import (
	"cmp"
	"context"
	"io/fs"
	"reflect"
	"strings"
	"sync"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/copies"
	"paddock/backend/git/transfer"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/history"
	"paddock/backend/store"
)

// The figures are brought up to date at most this often.
const recountPause = time.Second

// Feature measures a task's work against its base, and shows it. In any other sandbox it does nothing.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	History *history.Feature

	counting sync.Mutex // is held from a look inside until its figures are stored, so that none is replaced by an older one

	mu       sync.Mutex // guards the rest
	catching bool       // catchUp runs
	looked   time.Time  // when it last did
	revision int64      // one more than that of the history which it measured
	failed   bool       // that measuring failed
	baseTip  string     // the commit that the project's base branch was then at
}

func (f *Feature) copyOf(record store.Sandbox) (copies.TaskCopy, bool) {
	for _, folder := range record.Folders {
		if record.TaskIn(folder) != nil {
			return f.History.Copies.Of(folder)[0].AsTask(), true
		}
	}
	return copies.TaskCopy{}, false
}

func (f *Feature) inside() (inside, error) {
	c, found := f.copyOf(f.Sandbox.Record())
	if !found {
		return inside{}, api.Errorf(api.CodeConflict, "The sandbox %s is not a task.", f.Sandbox.Name).
			Then("Start one with `paddock task`. The work in any other copy comes back with `paddock apply`.")
	}
	return inside{c, c.Task.Base}, nil
}

// Task is for acting on the project.
func (f *Feature) Task() (Task, error) {
	in, err := f.inside()
	return Task{in.TaskCopy, f}, err
}

// New implements sandbox.Feature.
func (f *Feature) New(request api.CreateSandbox, record *store.Sandbox) error {
	if request.Task == nil {
		return nil
	}
	task := request.Task.Resolved
	if task == nil || !transfer.IsID(task.Start) || record.Folders[0].Mode != api.Copy {
		return api.Errorf(api.CodeInvalid, "The task has no commit to begin from.").
			Then("Check that both machines run the same version of Paddock.")
	}
	record.Task = &api.Task{
		Folder: record.Folders[0].Path, Prompt: task.Prompt, Branch: task.Branch, Start: task.Start, Dirty: task.Dirty,
		TaskOutcome: api.TaskOutcome{Base: task.Base},
	}
	return nil
}

// Linked checks a new task's repository before its agent starts.
func (f *Feature) Linked(ctx context.Context, l *sandbox.Link) error {
	record := f.Sandbox.Record()
	c, found := f.copyOf(record)
	if !found || record.Phase != store.Creating {
		return nil
	}
	c.Alter = f.History.Copies.AlterOver(l, c.Folder)
	if _, err := (inside{c, c.Task.Base}).write(ctx, "", "begin"); err != nil {
		return api.Errorf(api.CodeUnavailable, "%s", api.AsError(err).Message).Then("A task needs an image with git, and a sound repository.")
	}
	return nil
}

// Describe implements sandbox.Feature. Figures that are out of date are measured behind it, and announced.
func (f *Feature) Describe(status sandbox.Status, described *api.Sandbox) {
	if described.Task = describe(status.Record); described.Task == nil || status.Record.Phase == store.Creating {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	stale := status.Running() && f.revision != described.History.Revision+1
	described.Task.Counting = stale
	if wait := time.Until(f.looked.Add(recountPause)); !f.catching && (stale || wait < 0) {
		f.catching = true
		time.AfterFunc(wait, f.catchUp)
	}
}

func describe(record store.Sandbox) *api.Task {
	for _, folder := range record.Folders {
		if stored := record.TaskIn(folder); stored != nil {
			task := *stored
			task.Folder, task.Behind = folder.Path, task.Behind+task.Unsent
			task.Unlanded = task.Files > 0 && (task.Landed == nil || task.Landed.Tree != task.Tree) &&
				(task.Pushed == nil || task.Pushed.Tree != task.Tree)
			return &task
		}
	}
	return nil
}

// catchUp costs a few reads of files, unless there is a new checkpoint or the base has moved. Whoever asks is told of a failure.
func (f *Feature) catchUp() {
	ctx, status := f.Sandbox.Context(), f.Sandbox.Status()
	f.mu.Lock()
	revision, baseTip := f.revision, f.baseTip
	f.mu.Unlock()
	if c, found := f.copyOf(status.Record); found && !status.Removed && ctx.Err() == nil {
		if t := (Task{c, f}); c.Sent == "" {
			if _, tip := t.base(c.Task.Base); tip != baseTip {
				baseTip = tip
				_ = t.Report(ctx, false)
			}
		}
		if f.history().Revision+1 != revision && f.Sandbox.Status().Running() {
			_, _ = f.Review(ctx)
		}
	}
	f.mu.Lock()
	f.catching, f.looked, f.baseTip = false, time.Now(), baseTip
	measured := f.revision != revision
	f.mu.Unlock()
	if measured {
		f.Sandbox.Announce() // it may have moved on meanwhile
	}
}

func (f *Feature) history() api.History { return f.History.Manager.Summary(f.Sandbox.ID) }

// current reports whether the figures are those of the files as they are now. A checkpoint tells that far sooner than git.
func (f *Feature) current(ctx context.Context) bool {
	if !f.Sandbox.Status().Running() || f.History.Work().Check(ctx) != nil {
		return false
	}
	history := f.history()
	f.mu.Lock()
	defer f.mu.Unlock()
	return history.Problem == "" && !f.failed && f.revision == history.Revision+1
}

func (f *Feature) save(edit func(*api.Task)) error {
	edited := func(task api.Task) *api.Task {
		edit(&task)
		return &task
	}
	if now := f.Sandbox.Record().Task; reflect.DeepEqual(now, edited(*now)) {
		return nil
	}
	return f.Sandbox.Save(func(r *store.Sandbox) { r.Task = edited(*r.Task) })
}

// Described implements Sandbox.
func (f *Feature) Described(context.Context) (api.Sandbox, error) { return f.Sandbox.Describe(), nil }

// Note implements Sandbox.
func (f *Feature) Note(ctx context.Context, outcome api.TaskOutcome, recount bool) error {
	_, err := f.inside()
	if err == nil {
		err = f.save(func(task *api.Task) { task.TaskOutcome = outcome })
	}
	if err != nil || !recount {
		return err
	}
	f.History.Work().Announce()
	_, err = f.Review(ctx)
	return err
}

// Measure returns the task as it is now.
func (f *Feature) Measure(ctx context.Context) (api.Task, error) {
	t, err := f.Task()
	if err == nil && t.Copy.Sent == "" {
		err = t.Report(ctx, false)
	}
	if err == nil && !f.current(ctx) {
		_, err = f.Review(ctx)
	}
	if err != nil {
		return api.Task{}, err
	}
	return *cmp.Or(describe(f.Sandbox.Record()), &api.Task{}), nil
}

// Review lists the whole task, and keeps its figures.
func (f *Feature) Review(ctx context.Context) (api.Review, error) {
	f.counting.Lock()
	defer f.counting.Unlock()
	in, err := f.inside()
	if err != nil {
		return api.Review{}, err
	}
	revision := f.history().Revision + 1
	counts, review, err := in.look(ctx)
	// A full disk keeps nobody from reviewing.
	failed := err != nil || f.save(func(task *api.Task) { task.TaskCounts = counts }) != nil
	if ctx.Err() != nil {
		return review, err
	}
	f.mu.Lock()
	counted := f.revision != revision
	f.revision, f.failed = revision, failed
	f.mu.Unlock()
	if counted {
		f.Sandbox.Announce()
	}
	return review, err
}

func checkPaths(spelled ...string) (paths []string, err error) {
	for _, path := range spelled {
		if path = checkpoint.Unspell(path); !fs.ValidPath(strings.ToValidUTF8(path, "?")) || path == "." || strings.Contains(path, "\x00") {
			return nil, api.Errorf(api.CodeInvalid, "%.200q is no path in the project.", path).Then("Give it as it was listed.")
		}
		paths = append(paths, path)
	}
	return paths, nil
}

// Sides returns a file as the base has it, and as it is now. From is its path there, if it was moved.
func (f *Feature) Sides(ctx context.Context, path, from, hash string) (api.FileSides, error) {
	in, err := f.inside()
	if err != nil {
		return api.FileSides{}, err
	}
	paths, err := checkPaths(cmp.Or(from, path), path)
	if err != nil {
		return api.FileSides{}, err
	}
	return in.sides(ctx, paths[0], paths[1], hash)
}

// Revert gives a file the base's content, behind a checkpoint.
func (f *Feature) Revert(ctx context.Context, file api.RevertFile) error {
	in, err := f.inside()
	if err != nil {
		return err
	}
	paths, err := checkPaths(file.Path, cmp.Or(file.From, file.Path))
	if err != nil {
		return err
	}
	err = f.History.Work().Receive(ctx, "the revert of "+file.Path, func() error {
		_, err := in.write(ctx, "", "revert", paths...)
		return err
	})
	if err == nil {
		_, err = f.Review(ctx)
	}
	return err
}

// ResolvePrompt returns what asks the agent to resolve the conflicts that an update has left.
func (f *Feature) ResolvePrompt(ctx context.Context) (string, error) {
	task, err := f.Measure(ctx)
	if err == nil && len(task.Conflicts) == 0 {
		err = api.Errorf(api.CodeConflict, "The task %s has no conflict to resolve.", f.Sandbox.Name).
			Then("Merge its base into it with `paddock update %s`.", f.Sandbox.Name)
	}
	return resolvePrompt(task), err
}
