package setup

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/engine/toolchain"
)

// hint is a command that suits a folder with all these files. The files are not read.
type hint struct {
	files, command, getTool string
}

func fromNPM(tool string) string {
	return fmt.Sprintf("command -v %s || sudo npm install -g %[1]s", tool)
}

func fromAPT(present, packages string) string {
	return fmt.Sprintf("%s || { sudo apt-get update && sudo apt-get install -y %s; }", present, packages)
}

func fromPipx(tool string) string {
	return fromAPT("command -v "+tool, "pipx && sudo PIPX_HOME=/opt/pipx PIPX_BIN_DIR=/usr/local/bin pipx install "+tool)
}

var getVenv = fromAPT("python3 -m ensurepip --version", "python3-venv")

// hints has a list for each language, of which the first that fits is suggested.
var hints = [][]hint{
	{
		{"pnpm-lock.yaml", "pnpm install --frozen-lockfile", fromNPM("pnpm")},
		{"yarn.lock .yarnrc.yml", "corepack yarn install --immutable", fromNPM("corepack")},
		{"yarn.lock", "yarn install --frozen-lockfile", fromNPM("yarn")},
		{"bun.lock", "bun install --frozen-lockfile", fromNPM("bun")},
		{"bun.lockb", "bun install --frozen-lockfile", fromNPM("bun")},
		{"package-lock.json", "npm ci", ""},
		{"npm-shrinkwrap.json", "npm ci", ""},
		{"package.json", "npm install", ""},
	},
	{
		{"uv.lock", "uv sync --frozen", fromPipx("uv")},
		{"poetry.lock", "poetry install", fromPipx("poetry")},
		{"Pipfile.lock", "pipenv sync --dev", fromPipx("pipenv")},
		{"requirements.txt", "python3 -m venv .venv && .venv/bin/pip install -r requirements.txt", getVenv},
		{"pyproject.toml", "python3 -m venv .venv && .venv/bin/pip install -e .", getVenv},
	},
	{{"go.mod", "go mod download", fromAPT("command -v go", "golang-go")}},
	{
		{"Cargo.lock", "cargo fetch --locked", fromAPT("command -v cargo", "cargo")},
		{"Cargo.toml", "cargo fetch", fromAPT("command -v cargo", "cargo")},
	},
	{{"Gemfile.lock", "bundle install", fromAPT("command -v bundle", "bundler")}},
	{{"composer.lock", "composer install", fromAPT("command -v composer", "composer")}},
}

// Suggest looks at the top of a folder and at its devcontainer.json. It runs nothing, and follows no link out of the folder.
func Suggest(folder string) (api.SetupSuggestions, error) {
	found := api.SetupSuggestions{Commands: []api.SuggestedCommand{}, Images: []api.SuggestedImage{}, PassedOver: []api.PassedOver{}}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return found, api.Errorf(api.CodeInvalid, "%s cannot be read: %v.", folder, cause(err)).Then("Check its permissions.")
	}
	defer root.Close()
	missing := func(name string) bool {
		info, err := root.Stat(name)
		return err != nil || !info.Mode().IsRegular()
	}
	for _, language := range hints {
		for _, hint := range language {
			if files := strings.Fields(hint.files); !slices.ContainsFunc(files, missing) {
				found.Commands = append(found.Commands, api.SuggestedCommand{File: files[0], Command: hint.command, GetTool: hint.getTool})
				break
			}
		}
	}
	found.Toolchains = toolchain.Detect(root)
	for _, file := range devcontainerFiles(root) {
		suggestDevcontainer(root, file, &found)
	}
	return found, nil
}
