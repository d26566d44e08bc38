package policy

import (
	"path"
	"slices"
	"strings"

	"paddock/backend/text/lazyregexp"
)

// This file knows the calls that throw work away.

var (
	removers = setOf("rimraf rm shred unlink")
	// What a build or an install makes again.
	generatedFolders = setOf(`.cache .gradle .mypy_cache .next .nuxt .pytest_cache .ruff_cache .svelte-kit .tox .turbo .venv .vite
		__pycache__ build coverage dist node_modules out target venv`)
	generatedFile = lazyregexp.New(`\.(?:class|egg-info|log|o|orig|out|pyc|rej|tmp|tsbuildinfo)$`)
	// Without the repository, only its spelling tells a file from a branch.
	looksLikePath = lazyregexp.New(`^\.|\.[A-Za-z]\w*$|/$|` + hole)
)

func (c *call) discards() bool {
	program, args := c.words[0].program(), arguments(c.words[1:])
	switch program {
	case "git":
		return gitDiscards(c.gitSubcommand())
	case "find":
		return slices.ContainsFunc(args, func(w word) bool { return w.text == "-delete" })
	case "rsync":
		return slices.ContainsFunc(args, func(w word) bool { return strings.HasPrefix(w.text, "--del") })
	case "dropdb":
		return true
	case "docker", "podman", "docker-compose": // no checkpoint holds a volume
		return args.startsWith(2, setOf("volume")) && args.startsWith(3, setOf("prune remove rm")) ||
			args.startsWith(4, setOf("down prune")) && args.has("-v --volumes")
	}
	return removers[program] && slices.ContainsFunc(args.operands(), func(w word) bool { return !isGenerated(w) })
}

func isGenerated(file word) bool {
	name := path.Clean(file.text)
	// A glob stays within its folder, and a variable need not.
	if strings.ContainsAny(file.source, "$`{") || strings.Contains(file.text, "..") {
		return false
	}
	if strings.HasPrefix(name, "/tmp/") || generatedFile.MatchString(name) {
		return true
	}
	steps := strings.Split(name, "/")
	if path.IsAbs(name) { // the project itself may lie in a folder called build
		steps = steps[len(steps)-1:]
	}
	return generatedFolders[steps[0]] || generatedFolders[steps[len(steps)-1]]
}

func gitDiscards(subcommand string, args arguments) bool {
	switch subcommand {
	case "reset":
		return args.has("--hard --merge")
	case "checkout":
		operands := args.operands()
		return args.has("-- -B -f -p --force --ours --theirs") ||
			!args.has("-b --orphan") && (len(operands) > 1 || len(operands) == 1 && looksLikePath.MatchString(operands[0].text))
	case "restore":
		return !args.has("-S --staged") || args.has("-W --worktree")
	case "clean":
		return !args.has("-n --dry-run")
	case "switch":
		return args.has("-C -f --discard-changes --force --force-create")
	case "branch":
		return args.has("-D -M -f --force")
	case "rm", "worktree", "submodule":
		return args.has("-f --force")
	case "stash", "reflog":
		return args.startsWith(1, setOf("clear delete drop expire"))
	case "gc":
		return args.has("--prune")
	case "filter-branch", "filter-repo", "prune", "update-ref":
		return true
	}
	return false
}
