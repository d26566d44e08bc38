//go:build unix

package copies

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/git/transfer"
	"paddock/backend/internal/ignore"
	"paddock/tests/foldertest"
)

var (
	must = foldertest.Must
	ctx  = context.Background()
)

// bench is a folder of the computer with its copy. Programs run on the copy directly, in place of a sandbox.
type bench struct {
	Copy
	t               foldertest.T
	data            foldertest.Folder
	original, agent foldertest.Folder
}

func newBench(t *testing.T, hide ...string) *bench {
	b := benchIn(t, foldertest.New(t, t.TempDir()), foldertest.New(t, t.TempDir()), hide...)
	t.Cleanup(b.clear)
	return b
}

func benchIn(t foldertest.T, data, original foldertest.Folder, hide ...string) *bench {
	b := &bench{t: t, data: data, original: original}
	subject := Subject{SandboxID: "id", Sandbox: "box", Folder: string(original), Inside: b.inside}
	if len(hide) > 0 {
		subject.Hidden = func(path string) bool { return ignore.Hidden(hide, path) }
	}
	b.Copy = (&Manager{Dir: data.At("copies"), Store: checkpoint.Open(data.At("checkpoints")), OS: "linux"}).Of(subject)
	b.agent = foldertest.Folder(b.work())
	return b
}

func (b *bench) clear() {
	b.data.Remove(b.t, ".")
	b.original.Remove(b.t, ".")
}

func command(in foldertest.Folder, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = string(in), []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Tester", "GIT_AUTHOR_EMAIL=tester@example.com", "GIT_COMMITTER_NAME=Tester", "GIT_COMMITTER_EMAIL=tester@example.com"}
	return cmd
}

func (b *bench) inside(_ context.Context, _ bool, use func(transfer.Run) error) error {
	return use(b.run)
}

func (b *bench) run(_ context.Context, input io.Reader, output io.Writer, argv ...string) error {
	var complaint strings.Builder
	cmd := command(b.agent, argv...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, output, &complaint
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%w: %s", err, complaint.String())
	}
	return nil
}

func (b *bench) sh(in foldertest.Folder, script string) string {
	b.t.Helper()
	output, err := command(in, "sh", "-ec", script).CombinedOutput()
	if err != nil {
		b.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (b *bench) send() {
	b.t.Helper()
	must(b.t, b.Ensure(ctx))
}

func (b *bench) pending() (pending api.Pending) {
	b.t.Helper()
	must(b.t, b.List(ctx, false, &pending))
	return pending
}

// listed has a line for each pending change.
func (b *bench) listed() string {
	b.t.Helper()
	var lines []string
	for _, change := range b.pending().Changes {
		marks := map[bool]string{true: " conflict"}[change.Conflict] + map[bool]string{true: " refused"}[change.Refusal != ""]
		lines = append(lines, string(change.Change.Change)+" "+change.Path+marks)
	}
	return strings.Join(lines, ", ")
}

func seen(changes ...api.PendingChange) (files []api.Reviewed) {
	for _, change := range changes {
		files = append(files, api.Reviewed{Folder: change.Folder, Path: change.Path, Hash: change.Hash})
	}
	return files
}

func (b *bench) apply(changes ...api.PendingChange) map[string]api.AppliedFile {
	b.t.Helper()
	results, err := b.Apply(ctx, seen(changes...), time.Now())
	must(b.t, err)
	byPath := map[string]api.AppliedFile{}
	for _, result := range results {
		byPath[result.Path] = result
	}
	return byPath
}

func (b *bench) applyAll() map[string]api.AppliedFile {
	b.t.Helper()
	return b.apply(b.pending().Changes...)
}

func equal[T comparable](t foldertest.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func contains(t foldertest.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Fatalf("%q is missing from %q", part, text)
	}
}
