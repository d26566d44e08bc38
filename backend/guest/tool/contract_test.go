//go:build unix

package tool

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"paddock/backend/api"
	"paddock/tests/toolcontract"
)

func TestContract(t *testing.T) {
	for name, confined := range map[string]bool{"confined": true, "unconfined": false} {
		t.Run(name, func(t *testing.T) {
			workspace, readOnly := newWorkspace(t), t.TempDir()
			workspace.Confined = confined
			workspace.Shares = append(workspace.Shares, Share{Path: readOnly, ReadOnly: true})
			tools := map[string]jsonTool{
				"exec": overJSON(func(ctx context.Context, args api.ExecArgs) (api.ExecResult, error) {
					return workspace.Exec(ctx, args, func(string) {})
				}),
				"read": overJSON(workspace.Read), "write": overJSON(workspace.Write), "edit": overJSON(workspace.Edit),
				"glob": overJSON(workspace.Glob), "grep": overJSON(workspace.Grep),
			}
			toolcontract.Run(t, toolcontract.Target{
				Dir:         workspace.Workdir,
				ReadOnlyDir: readOnly,
				Call: func(ctx context.Context, tool string, args, result any) error {
					return tools[tool](ctx, args, result)
				},
			})
		})
	}
}

type jsonTool func(ctx context.Context, args, result any) error

func overJSON[Args, Result any](tool func(context.Context, Args) (Result, error)) jsonTool {
	return func(ctx context.Context, args, result any) error {
		var decoded Args
		check(json.Unmarshal(must(json.Marshal(args)), &decoded))
		value, err := tool(ctx, decoded)
		if err != nil {
			return err
		}
		return json.Unmarshal(must(json.Marshal(value)), result)
	}
}

// newWorkspace returns a confined workspace whose one share has a parent of its own.
func newWorkspace(t testing.TB) Workspace {
	dir := filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "work")
	check(os.Mkdir(dir, 0o777))
	return Workspace{Workdir: dir, Shares: []Share{{Path: dir}}, Confined: true, Env: []string{"PATH=" + os.Getenv("PATH")}}
}

func save(path, content string) string {
	check(os.MkdirAll(filepath.Dir(path), 0o777))
	check(os.WriteFile(path, []byte(content), 0o666))
	return path
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
