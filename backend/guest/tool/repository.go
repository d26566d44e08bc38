//go:build unix

package tool

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"paddock/backend/internal/gitpointer"
	"paddock/backend/internal/ignore"
)

// ignoresAbove gathers the rules that the folders above start impose on it.
// They reach up to the repository's top, but not beyond the share: a container
// sees no further, and the host must behave the same.
func (ws Workspace) ignoresAbove(start place) *ignore.List {
	var above []string
	top := start.path
	for !isRepository(top) && top != start.share {
		if top == "/" {
			return nil
		}
		top = filepath.Dir(top)
		above = append(above, withSlash(top))
	}
	if len(above) == 0 {
		return nil
	}
	list := ws.repositoryExcludes(withSlash(top))
	for _, folder := range slices.Backward(above) {
		list = list.With(folder, ws.loadIfAllowed(folder+".gitignore"))
	}
	return list
}

// ignoresIn adds the rules of dir to those from above. A repository starts afresh.
func (ws Workspace) ignoresIn(dir *folder, entries []fs.DirEntry, list *ignore.List) *ignore.List {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	if has(".git") {
		list = ws.repositoryExcludes(dir.path)
	}
	if has(".gitignore") {
		list = list.With(dir.path, dir.load(".gitignore"))
	}
	return list
}

func isRepository(folder string) bool {
	_, err := os.Lstat(folder + "/.git")
	return err == nil
}

// repositoryExcludes reads info/exclude. In a submodule or a linked worktree,
// .git is a file that says where the real folder is.
func (ws Workspace) repositoryExcludes(top string) *ignore.List {
	gitDir := top + ".git"
	if target, ok := gitpointer.GitDir(string(ws.loadIfAllowed(gitDir))); ok {
		gitDir = against(top, target)
		gitDir = against(gitDir, gitpointer.Path(string(ws.loadIfAllowed(gitDir+"/commondir"))))
	}
	return (*ignore.List)(nil).With(top, ws.loadIfAllowed(gitDir+"/info/exclude"))
}

// loadIfAllowed returns nil for a file that is missing or out of bounds.
func (ws Workspace) loadIfAllowed(path string) []byte {
	p, err := ws.locate(path, searchTree)
	if err != nil {
		return nil
	}
	content, _ := p.load()
	return content
}
