//go:build unix

package task

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/copies"
	"paddock/backend/git/transfer"
	"paddock/backend/internal/ignore"
	"paddock/tests/foldertest"
)

var (
	must = foldertest.Must
	ctx  = context.Background()
)

// shop is a person's repository.
type shop struct {
	foldertest.Folder
	t       *testing.T
	manager *copies.Manager
}

func newShop(t *testing.T) shop {
	data := foldertest.New(t, t.TempDir())
	manager := &copies.Manager{Dir: data.At("copies"), Store: checkpoint.Open(data.At("store")), OS: "linux"}
	s := shop{foldertest.New(t, t.TempDir()), t, manager}
	s.sh(`git init -qb main; git config user.name Person; git config user.email person@example.com
		seq 20 > cart; echo theme > theme; printf 'dist/\n*.local\n' > .gitignore; git add .; git commit -qm first`)
	return s
}

func command(in foldertest.Folder, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = string(in), []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	return cmd
}

func shell(t *testing.T, in foldertest.Folder, script string) string {
	t.Helper()
	output, err := command(in, "sh", "-ec", script).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (s shop) sh(script string) string {
	s.t.Helper()
	return shell(s.t, s.Folder, script)
}

// state is all that a refusal must leave as it is.
func (s shop) state() string {
	s.t.Helper()
	return s.sh("git for-each-ref; git status --short --ignored; git diff; git diff --cached")
}

// bench is a task whose programs run on its copy directly, in place of a sandbox.
type bench struct {
	Task
	t     *testing.T
	files foldertest.Folder
}

func (s shop) plan(name, prompt string, how api.NewTask) (api.Task, error) {
	task, done, err := (&wish{how, string(s.Folder), name, prompt}).plan(ctx, []api.Sandbox{{Name: "Other"}})
	s.t.Cleanup(done)
	return task, err
}

func (s shop) task(name string, how api.NewTask, hide ...string) *bench {
	s.t.Helper()
	task, err := s.plan(name, "Mend the "+name, how)
	must(s.t, err)
	b := &bench{t: s.t, files: foldertest.Folder(s.manager.Source(name, string(s.Folder)))}
	subject := copies.Subject{
		SandboxID: name, Sandbox: name, Folder: string(s.Folder), Task: &task,
		Inside: func(_ context.Context, _ bool, use func(transfer.Run) error) error { return use(b.run) },
		Alter:  func(_ context.Context, use func(transfer.Run) error) error { return use(b.run) },
	}
	if len(hide) > 0 {
		subject.Hidden = func(path string) bool { return ignore.Hidden(hide, path) }
	}
	b.Task = Task{s.manager.Of(subject).AsTask(), b}
	must(s.t, b.Copy.Ensure(ctx))
	return b
}

func (b *bench) run(_ context.Context, input io.Reader, output io.Writer, argv ...string) error {
	var complaint strings.Builder
	cmd := command(b.files, argv...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, output, &complaint
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%w: %s", err, complaint.String())
	}
	return nil
}

func (b *bench) Described(context.Context) (api.Sandbox, error) { return api.Sandbox{}, nil }

func (b *bench) Note(_ context.Context, outcome api.TaskOutcome, _ bool) error {
	b.Copy.Task.TaskOutcome = outcome
	return nil
}

func (b *bench) sh(script string) string {
	b.t.Helper()
	return shell(b.t, b.files, script)
}

func (b *bench) inside() inside { return inside{b.Copy, b.Copy.Task.Base} }

func (b *bench) land(request api.Land) api.Landed {
	b.t.Helper()
	landed, err := b.Land(ctx, request)
	must(b.t, err)
	return landed
}

func (b *bench) refuses(request api.Land, words ...string) {
	b.t.Helper()
	_, err := b.Land(ctx, request)
	fails(b.t, err, words...)
}

func (b *bench) checkRemove() error {
	return copies.Set{Copies: []copies.Copy{b.Copy.Copy}}.CheckApplied(ctx)
}

func fails(t *testing.T, err error, words ...string) {
	t.Helper()
	if err == nil || api.AsError(err).Code == api.CodeInternal || api.AsError(err).Next == "" {
		t.Fatalf("want a cause and a next step with %q, got %v", words, err)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Fatalf("%q is missing from %q", word, err)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}
