package gitconfig

import (
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/git/repo"
	"paddock/backend/internal/subpath"
	"paddock/backend/text/visible"
)

const (
	// waitingConfig is empty unless a hook waits for the person's answer.
	waitingConfig = "waiting"
	maxNamed      = 20
)

// refusingHook takes the place of a repository's hooks while one of them is set aside.
const refusingHook = `#!/bin/sh
{
	echo "Paddock has set aside a change to git's hooks until the user answers its card, since it would run on their computer:"
	cat "$(dirname "$0")/set-aside"
	echo "Without it this would go unchecked, so git has stopped. Ask the user to answer the card in Paddock, and then try again."
} >&2
exit 1
`

// Notice tells the model, in Markdown.
func (f *Feature) Notice() string {
	if !slices.ContainsFunc(f.Sandbox.Record().Folders, isLive) {
		return ""
	}
	return "In a live folder, Paddock sets aside a git hook that you add or change, and a git setting that runs a program, until the user " +
		"allows it. The file then vanishes or reverts: do not write it again. While a hook waits, commits and pushes there are refused.\n\n"
}

// waitingFiles returns the files that stop commits and pushes in the repositories of those hooks, and of those configs that name hooks.
func (f *Feature) waitingFiles(paths []string) map[string]string {
	s, shared := f.Sandbox, f.Sandbox.Record().Folders
	var gitDirs, named []string
	for _, path := range paths {
		if !slices.ContainsFunc(shared, func(folder api.Folder) bool { return isLive(folder) && subpath.Within(folder.Path, path) }) {
			continue
		}
		if top, found := repo.Top(filepath.Dir(path)); found && !slices.Contains(gitDirs, repo.GitDir(top)) {
			gitDirs = append(gitDirs, repo.GitDir(top))
		}
		named = append(named, "  "+visible.Text(s.Inside(path))+"\n")
	}
	if len(gitDirs) == 0 {
		return map[string]string{waitingConfig: ""}
	}
	files := map[string]string{
		"set-aside": strings.Join(named[:min(len(named), maxNamed)], ""), "refusing": format("core.hooksPath", f.inside("")),
		"pre-commit": refusingHook, "pre-merge-commit": refusingHook, "pre-push": refusingHook,
	}
	for _, gitDir := range gitDirs {
		for _, end := range []string{"", "/"} { // its worktrees and submodules too
			files[waitingConfig] += format(within(s.Inside(gitDir), end), f.inside("refusing"))
		}
	}
	return files
}
