//go:build unix

package undo

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/tests/foldertest"
)

var (
	must = foldertest.Must
	ctx  = context.Background()
)

// bench is a sandbox on a folder, with a store of its own.
type bench struct {
	Sandbox
	foldertest.Folder
	t     foldertest.T
	store string
}

func newManager(store string) *Manager {
	return &Manager{Store: checkpoint.Open(store), Exists: func(string) bool { return true }, Changed: func() {}}
}

func subject(name string, folders ...foldertest.Folder) Subject {
	s := Subject{ID: name, Name: name}
	for _, folder := range folders {
		s.Folders = append(s.Folders, Folder{string(folder), string(folder)})
	}
	return s
}

func benchIn(t foldertest.T, parent string) *bench {
	b := &bench{Folder: foldertest.New(t, parent), t: t, store: foldertest.New(t, parent).At("store")}
	b.Sandbox = newManager(b.store).Of(subject("box", b.Folder))
	return b
}

// started is a sandbox that has started on a folder with those files.
func started(t *testing.T, files ...string) *bench {
	b := benchIn(t, t.TempDir())
	b.Write(t, files...)
	b.Start(ctx)
	return b
}

// another starts a further sandbox of the same service.
func (b *bench) another(name string, folders ...foldertest.Folder) *bench {
	other := *b
	other.Sandbox = b.manager.Of(subject(name, folders...))
	other.Start(ctx)
	return &other
}

// restart forgets all that is in memory, as a new service does.
func (b *bench) restart() { b.Sandbox = newManager(b.store).Of(b.Subject) }

func (b *bench) hide(hidden func(path string) bool) {
	b.Filter = func(string) *checkpoint.Filter { return &checkpoint.Filter{Key: "hiding", Hidden: hidden} }
}

func (b *bench) tool(work func()) {
	b.t.Helper()
	must(b.t, b.ToolStarts(ctx, "id", "Bash"))
	work()
	must(b.t, b.ToolEnds(ctx, "id", "Bash"))
}

func (b *bench) turn(work func()) {
	b.t.Helper()
	must(b.t, b.TurnStarts(ctx, "a prompt"))
	b.tool(work)
	must(b.t, b.TurnEnds(ctx))
}

func (b *bench) command(work func()) {
	defer b.call(Agent)()
	work()
}

func (b *bench) call(caller Caller) (end func()) {
	b.t.Helper()
	end, err := b.Call(ctx, caller, "sh")
	must(b.t, err)
	return end
}

func (b *bench) writes(files ...string) func() { return func() { b.Write(b.t, files...) } }

func (b *bench) removes(paths ...string) func() { return func() { b.Remove(b.t, paths...) } }

func (b *bench) checkpoint() string {
	b.t.Helper()
	taken, err := b.Take(ctx, api.OnDemand, "")
	must(b.t, err)
	return taken.ID
}

func (b *bench) plan(scope api.UndoScope) api.UndoPlan {
	b.t.Helper()
	plan, err := b.Plan(ctx, scope)
	must(b.t, err)
	return plan
}

func (b *bench) undo(scope api.UndoScope, overwrite ...string) api.Undone {
	b.t.Helper()
	undone, err := b.Undo(ctx, api.Undo{Plan: b.plan(scope).ID, Overwrite: only(overwrite...).Paths})
	must(b.t, err)
	return undone
}

var lastTurn api.UndoScope

func only(paths ...string) (scope api.UndoScope) {
	for _, path := range paths {
		scope.Paths = append(scope.Paths, api.FileRef{Path: path})
	}
	return scope
}

// wouldDo checks a plan, written as "revert a, delete b (conflict)".
func (b *bench) wouldDo(scope api.UndoScope, want string) {
	b.t.Helper()
	var steps []string
	for _, step := range b.plan(scope).Steps {
		steps = append(steps, strings.TrimSuffix(fmt.Sprintf("%s %s (%s)", step.Action, step.Path, step.Status), " (ready)"))
	}
	if got := strings.Join(steps, ", "); got != want {
		b.t.Fatalf("the plan is %q, not %q", got, want)
	}
}

// holds checks files, given as path and content in turn.
func (b *bench) holds(files ...string) {
	b.t.Helper()
	for i := 0; i < len(files); i += 2 {
		if got := b.Text(files[i]); got != files[i+1] {
			b.t.Fatalf("%s holds %q, not %q", files[i], got, files[i+1])
		}
	}
}

func (b *bench) notes(scope api.UndoScope) string { return strings.Join(b.plan(scope).Notes, " ") }

var repository = []string{".git/HEAD", "ref: refs/heads/main", ".git/objects/1", "first", ".git/refs/heads/main", "1", ".git/index", "1"}
