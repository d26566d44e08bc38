//go:build unix

package setup

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/store"
)

func run(t *testing.T, text string) (output string, code int) {
	t.Helper()
	command, err := Command(text)
	check(t, err)
	argv := Request(api.ProjectSetup{Command: command}).Argv
	cmd := exec.Command(argv[0], argv[1:]...)
	printed, _ := cmd.Output()
	return string(printed), cmd.ProcessState.ExitCode()
}

func TestEachFormOfPostCreateCommandRuns(t *testing.T) {
	for value, want := range map[string]string{
		`"echo a && echo b"`:                                "a\nb\n",
		`["echo", "a; b", "$HOME"]`:                         "a; b $HOME\n",
		`{"b": "echo ${x-b}", "a": "x=1; echo a", "c": ""}`: "a\nb\n",
	} {
		found := suggested(t, folderOf(t, map[string]string{".devcontainer.json": `{"postCreateCommand": ` + value + "}"}))
		if len(found.Commands) != 1 {
			t.Fatalf("%s: %+v", value, found)
		}
		if got, code := run(t, found.Commands[0].Command); got != want || code != 0 {
			t.Errorf("%s printed %q, with status %d", value, got, code)
		}
	}
}

func TestACommandFromWindowsStopsAtItsFirstFailure(t *testing.T) {
	if output, code := run(t, "\uFEFFecho one\r\n(exit 3)\r\necho two\r\n"); output != "one\n" || code != 3 {
		t.Errorf("it printed %q, with status %d", output, code)
	}
	for text, code := range map[string]api.Code{"a\x00": api.CodeInvalid, strings.Repeat("a", MaxCommand+1): api.CodeTooLarge} {
		if _, err := Command(text); !api.HasCode(err, code) {
			t.Errorf("%.10q: %v", text, err)
		}
	}
}

func TestWhatASetUpLeavesIsNoChangeForGit(t *testing.T) {
	folder := folderOf(t, map[string]string{"gradlew": "mkdir -p .gradle app/build; touch .gradle/a app/build/b", "build/ours": ""})
	shell := func(script string) string {
		output, err := exec.Command("sh", "-ec", `cd "$0"; `+script, folder).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return string(output)
	}
	shell("git init -q; git add -A; git -c user.name=A -c user.email=a@example.com commit -qm first")
	if status := shell(commandsFor(t, folder) + "\ntouch build/new; git status --porcelain"); status != "?? build/new\n" {
		t.Errorf("git status: %q", status)
	}
	shell(`printf '.gradle\r\nbuild/\r\n' > .gitignore`)
	if got := commandsFor(t, folder); strings.Contains(got, "\n") {
		t.Errorf("where all is ignored: %s", got)
	}
}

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
