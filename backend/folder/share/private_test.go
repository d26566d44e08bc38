//go:build unix

package share

import (
	"os"
	"slices"
	"testing"

	"paddock/backend/api"
)

func TestWhichFoldersArePrivate(t *testing.T) {
	home := prepared(t, `git init -q app; cd app
		put package.json py/pyproject.toml py/requirements.txt build/tool/package.json action/package.json action/node_modules/kept
		git add .
		put old/node_modules/a/package.json old/node_modules/a/node_modules/b .next/standalone/node_modules/a dist/package.json
		put hidden/package.json copied/package.json locked/package.json locked/had/.venv/a file/package.json file/node_modules
		put linked/package.json ../outside/package.json; ln -s ../../outside linked/node_modules; ln -s ../outside way-out`)
	app := home + "/app"
	folders := []api.Folder{{Path: app, Mode: api.Live}, {Path: app + "/copied", Mode: api.Copy}, {Path: app + "/locked", Mode: api.ReadOnly}}
	private, err := FindPrivate(t.Context(), folders, []string{"hidden"})
	const want = "build/tool/node_modules locked/had/.venv node_modules old/node_modules py/.venv"
	if got := listed(app, private); got != want || err != nil {
		t.Fatalf("got %s, %v\nwant %s", got, err, want)
	}

	shell(t, app, "rm -r build/tool; ln -s ../../outside build/tool")
	MakePrivate(folders, private)
	if exists(home+"/outside/node_modules") || !exists(app+"/node_modules") || !exists(app+"/py/.venv") {
		t.Error("not the right folders were made")
	}
	shell(t, app, "rmdir py/.venv; put py/.venv")
	ClearPrivate(folders, private)
	existing := slices.DeleteFunc(private, func(path string) bool { return !exists(path) })
	if got := listed(app, existing); got != "locked/had/.venv old/node_modules py/.venv" {
		t.Errorf("left: %s", got)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
