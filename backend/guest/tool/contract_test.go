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
			box, readOnly := newBox(t), t.TempDir()
			box.Confined = confined
			box.Shares = append(box.Shares, Share{Path: readOnly, ReadOnly: true})
			tools := map[string]jsonTool{
				"exec": overJSON(func(ctx context.Context, args api.ExecArgs) (api.ExecResult, error) {
					return box.Exec(ctx, args, func(string) {})
				}),
				"read": overJSON(box.Read), "write": overJSON(box.Write), "edit": overJSON(box.Edit),
				"glob": overJSON(box.Glob), "grep": overJSON(box.Grep),
			}
			toolcontract.Run(t, toolcontract.Target{
				Dir:         box.Workdir,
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

// newBox returns a confined box whose one share has a parent of its own.
func newBox(t testing.TB) Box {
	dir := filepath.Join(must(filepath.EvalSymlinks(t.TempDir())), "work")
	check(os.Mkdir(dir, 0o777))
	return Box{Workdir: dir, Shares: []Share{{Path: dir}}, Confined: true, Env: []string{"PATH=" + os.Getenv("PATH")}}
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
