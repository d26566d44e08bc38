package setup

import (
	"os/exec"
	"strings"
	"testing"
)

func commandsFor(t *testing.T, folder string) string {
	t.Helper()
	var commands []string
	for _, it := range suggested(t, folder).Commands {
		commands = append(commands, it.Command)
	}
	return strings.Join(commands, "|")
}

func TestEachLanguageSuggestsItsBestCommand(t *testing.T) {
	for files, want := range map[string]string{
		"README.md":                                    "",
		"go.mod/file":                                  "",
		"package.json":                                 "npm install --no-package-lock",
		"package.json package-lock.json":               "npm ci",
		"package.json yarn.lock":                       "yarn install --frozen-lockfile",
		"package.json yarn.lock .yarnrc.yml":           "yarn install --immutable",
		"pyproject.toml":                               "",
		"requirements.txt requirements-dev.txt":        pipInstall + " -r requirements.txt -r requirements-dev.txt",
		"Cargo.lock pom.xml":                           "cargo fetch --locked|mvn --batch-mode --no-transfer-progress test-compile",
		"go.mod pnpm-lock.yaml pyproject.toml uv.lock": "pnpm install --frozen-lockfile|uv sync --frozen|go mod download",
	} {
		empty := map[string]string{}
		for file := range strings.FieldsSeq(files) {
			empty[file] = ""
		}
		if got := commandsFor(t, folderOf(t, empty)); got != want {
			t.Errorf("%s: got %q, want %q", files, got, want)
		}
	}
}

func TestAPythonProjectGetsWhatItsTestsNeed(t *testing.T) {
	files := map[string]string{"pyproject.toml": "[project.optional-dependencies]\ntest = []\ndocs = []\n[dependency-groups]\ntests = []"}
	if got := commandsFor(t, folderOf(t, files)); got != pipInstall+" -e '.[test]' --group tests" {
		t.Error(got)
	}
	files["uv.lock"] = ""
	if got := commandsFor(t, folderOf(t, files)); got != "uv sync --frozen --extra test --group tests" {
		t.Error(got)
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
