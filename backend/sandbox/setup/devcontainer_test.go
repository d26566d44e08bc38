package setup

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/store"
)

func TestADevcontainerIsUsedAsItWasShownAndNamesTheRest(t *testing.T) {
	t.Setenv("TOKEN", "made-up")
	folder := folderOf(t, map[string]string{
		"Dockerfile": "ARG V\nFROM debian:$V\nRUN make\nENTRYPOINT [\"x\"]\n",
		mainFile: `{"name": "n", "build": {"dockerfile": "../Dockerfile", "context": "..", "args": {"V": "13"}, "options": ["--network=host"]},
			"features": {}, "mounts": [], "runArgs": [], "initializeCommand": "touch outside", "postStartCommand": "x", "future": 1,
			"containerEnv": {"A": "${containerWorkspaceFolder}/a", "KEY": "${localEnv:TOKEN}", "B": "${localEnv:TOKEN:none}", "MINE": "no"},
			"remoteEnv": {"PATH": "/x:${containerEnv:PATH}"},
			"postCreateCommand": {"p": ["test", "-d", "${containerWorkspaceFolder}/."], "q": "echo three; pwd | grep -c setup # why"},
			"updateContentCommand": ["echo", "two"], "onCreateCommand": "cd /; echo one${localEnv:TOKEN}"}`,
	})
	shown := suggested(t, folder).Devcontainers[0]
	const unused = "features future initializeCommand mounts postStartCommand runArgs build.options the Dockerfile's ENTRYPOINT " +
		"${localEnv:TOKEN} containerEnv.KEY"
	if shown.Image != "docker.io/library/debian:13" || shown.Dockerfile != "Dockerfile" || strings.Join(shown.Unused, " ") != unused {
		t.Errorf("%+v", shown)
	}
	if output, code := run(t, shown.Command); output != "one\ntwo\nthree\n1\n" || code != 0 {
		t.Errorf("%s printed %q, with status %d", shown.Command, output, code)
	}

	root, err := os.OpenRoot(folder)
	check(t, err)
	defer root.Close()
	chosen, err := ChosenDevcontainer(root, shown.DevcontainerChoice, "amd64")
	check(t, err)
	record := store.Sandbox{Env: map[string]string{"MINE": "yes"}}
	check(t, chosen.Fill(&record, "/work", map[string]string{"PATH": "/bin"}, nil))
	want := map[string]string{"A": "/work/a", "B": "none", "MINE": "yes", "PATH": "/x:/bin"}
	if !reflect.DeepEqual(record.Env, want) || record.Setup.Command != shown.Command {
		t.Errorf("the sandbox gets %v and %q", record.Env, record.Setup.Command)
	}

	check(t, os.WriteFile(filepath.Join(folder, "Dockerfile"), []byte("FROM debian\nRUN other\n"), 0o644))
	if _, err := ChosenDevcontainer(root, shown.DevcontainerChoice, "amd64"); !api.HasCode(err, api.CodeConflict) {
		t.Errorf("after a change: %v", err)
	}
}
