package checkpoint

import (
	"path"
	"strings"
)

// risks are the files that a program on the computer runs, or takes commands from, without
// being told to. A pattern is in lower case, as many disks ignore case, and matches at any
// depth. One that ends in a slash matches all below that folder.
var risks = []struct{ why, patterns string }{
	{"Your editor runs commands that this file names.",
		".vscode/ *.code-workspace .idea/ .run/ .fleet/ .zed/ .devcontainer/ .devcontainer.json .helix/ " +
			".vimrc .exrc .nvimrc .nvim.lua .lazy.lua .dir-locals.el *.sublime-project"},
	{"A package manager runs commands that this file names.",
		"package.json .npmrc .yarnrc .yarnrc.yml .yarn/plugins/ .yarn/releases/ .pnpmfile.cjs .pnp.cjs " +
			"pnpm-workspace.yaml bunfig.toml deno.json deno.jsonc binding.gyp " +
			"setup.py setup.cfg pyproject.toml pipfile *.pth sitecustomize.py usercustomize.py gemfile " +
			"*.gemspec podfile composer.json cargo.toml .cargo/ build.rs " +
			"package.swift mix.exs node_modules/.bin/ .venv/bin/"},
	{"A build or test tool runs what this file holds.",
		"makefile gnumakefile *.mk justfile .justfile taskfile.yml taskfile.yaml rakefile cmakelists.txt " +
			"build.gradle build.gradle.kts settings.gradle settings.gradle.kts " +
			"gradlew gradlew.bat gradle/wrapper/ pom.xml mvnw mvnw.cmd .mvn/ *.csproj directory.build.props " +
			"directory.build.targets tox.ini noxfile.py conftest.py " +
			"*.config.js *.config.cjs *.config.mjs *.config.ts *.config.mts .eslintrc.js .eslintrc.cjs .prettierrc.js .prettierrc.cjs " +
			"dockerfile containerfile compose.yml compose.yaml docker-compose*.yml docker-compose*.yaml vagrantfile"},
	{"Your CI runs what this file holds, with its secrets.",
		".github/workflows/ .github/actions/ .gitlab-ci.yml .gitlab/ci/ .circleci/ .buildkite/ " +
			".forgejo/workflows/ .gitea/workflows/ .woodpecker/ .woodpecker.yml " +
			".travis.yml .drone.yml jenkinsfile azure-pipelines.yml bitbucket-pipelines.yml"},
	{"An agent on your computer takes commands or instructions from this file.",
		".claude/ claude.md claude.local.md .mcp.json .codex/ agents.md .gemini/ gemini.md .opencode/ " +
			"opencode.json opencode.jsonc .cursor/ .cursorrules " +
			".windsurf/ .windsurfrules .aider.conf.yml .github/copilot-instructions.md"},
	{"Your shell runs this file, or one that it names, when you enter the folder.",
		".envrc .mise.toml mise.toml mise.local.toml .mise/ .rtx.toml .autoenv .autoenv.zsh flake.nix " +
			"shell.nix devenv.nix .bashrc .bash_profile .zshrc .zshenv .profile"},
	{"Git runs commands that this file names.",
		".husky/ .githooks/ .pre-commit-config.yaml lefthook.yml .lefthook.yml .lintstagedrc* .gitattributes .gitmodules .gitconfig .git/"},
}

// riskPattern is one pattern of risks, split at its slashes.
type riskPattern struct {
	why    string
	names  []string
	folder bool
}

// The patterns by their first name, so that 100,000 changes need not meet each one; "" has the globs.
var riskIndex = func() map[string][]riskPattern {
	index := map[string][]riskPattern{}
	for _, group := range risks {
		for pattern := range strings.FieldsSeq(group.patterns) {
			pattern, folder := strings.CutSuffix(pattern, "/")
			names := strings.Split(pattern, "/")
			key := names[0]
			if strings.Contains(key, "*") {
				key = ""
			}
			index[key] = append(index[key], riskPattern{group.why, names, folder})
		}
	}
	return index
}()

// risk says how a changed path can make the computer run code, or is empty.
func risk(c Change) string {
	if IsGit(c.Path) && c.New.Kind == Dir {
		return "" // every commit changes it; hooks and settings have a guard of their own
	}
	names := strings.Split(strings.ToLower(c.Path), "/")
	for i, name := range names {
		for _, pattern := range riskIndex[name] {
			rest, size := names[i:], len(pattern.names)
			// A symlink in a folder's place brings in whatever it points to.
			if c.New.Kind == Link && len(rest) < size {
				size = len(rest)
			}
			if len(rest) >= size && strings.Join(rest[:size], "/") == strings.Join(pattern.names[:size], "/") &&
				(pattern.folder || len(rest) == size) {
				return pattern.why
			}
		}
	}
	for _, pattern := range riskIndex[""] {
		if matched, _ := path.Match(pattern.names[0], names[len(names)-1]); matched {
			return pattern.why
		}
	}
	return ""
}
