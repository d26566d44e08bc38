package setup

import (
	"os"
	"path"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/bounded"
	"paddock/backend/internal/filetype"
	"paddock/backend/internal/ignore"
)

// hint is a command that suits a folder with all these files. None writes a lock file, which would show in `git status`.
type hint struct {
	files, command string
	// leaves are the folders that it makes in the project, as shell globs.
	leaves string
	// arguments, if set, adds to the command.
	arguments func(*os.Root) string
}

const (
	pipInstall = "python3 -m venv .venv && .venv/bin/pip install"
	pipLeaves  = ".venv *.egg-info src/*.egg-info"
)

// hints has a list for each language, of which the first that fits is suggested.
var hints = [][]hint{
	{
		{files: "pnpm-lock.yaml", command: "pnpm install --frozen-lockfile", leaves: "node_modules"},
		{files: "yarn.lock .yarnrc.yml", command: "yarn install --immutable", leaves: "node_modules"},
		{files: "yarn.lock", command: "yarn install --frozen-lockfile", leaves: "node_modules"},
		{files: "bun.lock", command: "bun install --frozen-lockfile", leaves: "node_modules"},
		{files: "bun.lockb", command: "bun install --frozen-lockfile", leaves: "node_modules"},
		{files: "package-lock.json", command: "npm ci", leaves: "node_modules"},
		{files: "npm-shrinkwrap.json", command: "npm ci", leaves: "node_modules"},
		{files: "pnpm-workspace.yaml", command: "pnpm install --no-lockfile", leaves: "node_modules"},
		{files: "package.json", command: "npm install --no-package-lock", leaves: "node_modules"},
	},
	{
		{files: "uv.lock", command: "uv sync --frozen", arguments: uvExtras, leaves: "*.egg-info src/*.egg-info"},
		{files: "poetry.lock", command: "poetry install"},
		{files: "Pipfile.lock", command: "pipenv sync --dev"},
		{files: "requirements.txt", command: pipInstall, arguments: pipArguments, leaves: pipLeaves},
		{files: "pyproject.toml", command: pipInstall, arguments: pipArguments, leaves: pipLeaves},
		{files: "setup.py", command: pipInstall, arguments: pipArguments, leaves: pipLeaves},
	},
	{{files: "go.mod", command: "go mod download"}},
	{{files: "Cargo.lock", command: "cargo fetch --locked"}},
	{
		{files: "pom.xml", command: "mvn --batch-mode --no-transfer-progress test-compile", leaves: "target */target"},
		{files: "gradlew", command: "sh gradlew --no-daemon testClasses", leaves: ".gradle build */build"},
	},
	{{files: "Gemfile.lock", command: "bundle install"}},
	{{files: "composer.lock", command: "composer install", leaves: "vendor"}},
}

func isFile(root *os.Root, name string) bool {
	info, err := root.Stat(name)
	return err == nil && filetype.IsRegular(info)
}

// suggestCommands returns a command for each language of a folder.
func suggestCommands(root *os.Root) []api.SuggestedCommand {
	commands := []api.SuggestedCommand{}
	for _, language := range hints {
		for _, hint := range language {
			files, command := strings.Fields(hint.files), hint.command
			if slices.ContainsFunc(files, func(name string) bool { return !isFile(root, name) }) {
				continue
			}
			if hint.arguments != nil {
				command += hint.arguments(root)
			}
			if command != pipInstall { // a pyproject.toml may hold only a linter's settings
				command += keepOutOfGit(root, hint.leaves)
				commands = append(commands, api.SuggestedCommand{File: files[0], Command: command})
			}
			break
		}
	}
	return commands
}

// keepOutOfGit adds, in a repository that does not ignore those folders, a line that has each ignore itself, as Python's own do.
// A folder in which git tracks something is the project's own, and is left alone.
func keepOutOfGit(root *os.Root, leaves string) string {
	if _, err := root.Lstat(".git"); err != nil {
		return ""
	}
	content, _ := bounded.ReadFile(root, ".gitignore", maxManifest) // without one, nothing is ignored
	ignored := (*ignore.List)(nil).With("", content)
	shown := slices.DeleteFunc(strings.Fields(leaves), func(glob string) bool {
		folder, name := path.Split(strings.ReplaceAll(glob, "*", "any"))
		return ignored.Ignores(folder, name, true)
	})
	if len(shown) == 0 {
		return ""
	}
	return "\nfor d in " + strings.Join(shown, " ") + `; do [ ! -d "$d" ] || [ "$(git ls-files "$d")" ] || echo '*' >"$d/.gitignore"; done`
}
