package toolcontract

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"paddock/backend/api"
)

const (
	// callDeadline turns a hang into a failure.
	callDeadline = time.Minute
	maxFileBytes = 16 << 20
)

// fixture is one test's folder in the share. Its files are open to all, since
// the sandbox's user need not be the test's.
type fixture struct {
	*testing.T
	target Target
	dir    string
}

func newFixture(t *testing.T, target Target) *fixture {
	f := &fixture{T: t, target: target}
	f.dir = f.makeFolderIn(target.Dir)
	return f
}

func (f *fixture) makeFolderIn(parent string) string {
	dir, err := os.MkdirTemp(parent, "contract-")
	f.must(err)
	f.Cleanup(func() { _ = os.RemoveAll(dir) })
	f.must(os.Chmod(dir, 0o777))
	return dir
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.dir, name) }

// save makes a file from outside the sandbox, and returns its path.
func (f *fixture) save(name, content string) string {
	f.Helper()
	path := f.path(name)
	f.must(os.MkdirAll(filepath.Dir(path), 0o777))
	for dir := filepath.Dir(path); dir != f.dir; dir = filepath.Dir(dir) {
		f.must(os.Chmod(dir, 0o777))
	}
	f.must(os.WriteFile(path, []byte(content), 0o666))
	f.must(os.Chmod(path, 0o666))
	return path
}

func (f *fixture) saveAll(content string, names ...string) {
	f.Helper()
	for _, name := range names {
		f.save(name, content)
	}
}

func (f *fixture) stored(path string) string {
	f.Helper()
	content, err := os.ReadFile(path)
	f.must(err)
	return string(content)
}

func (f *fixture) try(tool string, args, result any) error {
	ctx, cancel := context.WithTimeout(f.Context(), callDeadline)
	defer cancel()
	return f.target.Call(ctx, tool, args, result)
}

func call[Result any](f *fixture, tool string, args any) (result Result) {
	f.Helper()
	f.must(f.try(tool, args, &result))
	return result
}

// shell runs a command in the test's folder, which must succeed.
func (f *fixture) shell(command string) api.ExecResult {
	f.Helper()
	result := call[api.ExecResult](f, "exec", api.ExecArgs{Command: command, Cwd: f.dir, Timeout: 50})
	if result.ExitCode != 0 {
		f.Fatalf("%s: exit code %d: %s", command, result.ExitCode, result.Stderr)
	}
	return result
}

// refuses expects an error with that code, that mentions cause and has a next step.
func (f *fixture) refuses(tool string, args any, code api.Code, cause string) {
	f.Helper()
	err := f.try(tool, args, new(map[string]any))
	worded, ok := errors.AsType[*api.Error](err)
	if !ok || worded.Code != code || !strings.Contains(worded.Message, cause) || worded.Next == "" {
		f.Errorf("%s: got %#v, want code %s, a message about %q and a next step", tool, err, code, cause)
	}
}

func (f *fixture) equal(what string, got, want any) {
	f.Helper()
	if !reflect.DeepEqual(got, want) {
		f.Errorf("%s:\n got %#.300v\nwant %#.300v", what, got, want)
	}
}

func utf16LE(text string) string { return encodeUTF16(text, 0, 8) }
func utf16BE(text string) string { return encodeUTF16(text, 8, 0) }

func encodeUTF16(text string, firstShift, secondShift int) string {
	var raw []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		raw = append(raw, byte(unit>>firstShift), byte(unit>>secondShift))
	}
	return string(raw)
}
