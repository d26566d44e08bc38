package setup

import (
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
