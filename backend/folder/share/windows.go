package share

import (
	"os"
	"path/filepath"
	"strings"

	"paddock/backend/api"
	"paddock/backend/git/repo"
	"paddock/backend/internal/gitpointer"
	"paddock/backend/text/lazyregexp"
)

var (
	// Git writes these with slashes. A server's name is no ? or dot, which lead to devices.
	onDrive   = lazyregexp.New(`^([A-Za-z]):([\\/]|$)`)
	onNetwork = lazyregexp.New(`^[\\/]{2}[^\\/?.][^\\/]*[\\/][^\\/]`)
	wslHome   = lazyregexp.New(`(?i)^/mnt/unc/wsl(\.localhost|\$)/[^/]+/(root|home(/[^/]+)?)$`)
)

// Inside is where a path of a computer with that operating system appears in a container.
// C:\a is /mnt/c/a, as in WSL, and \\server\share\a is /mnt/unc/server/share/a.
func Inside(goos, path string) string {
	if goos != "windows" {
		return path
	}
	slashed := strings.ReplaceAll(path, `\`, "/")
	if rest, long := strings.CutPrefix(slashed, "//?/"); long {
		if slashed = rest; strings.HasPrefix(strings.ToUpper(rest), "UNC/") {
			slashed = "/" + rest[len("UNC"):]
		}
	}
	switch {
	case onDrive.MatchString(slashed):
		return strings.TrimSuffix("/mnt/"+strings.ToLower(slashed[:1])+slashed[2:], "/")
	case onNetwork.MatchString(slashed):
		return strings.TrimSuffix("/mnt/unc"+slashed[1:], "/")
	}
	return path
}

// GitPointers returns, by their paths, what the files that tie a linked worktree to its repository must say inside.
// Git for Windows writes C:/… into them. Inside, the worktree would be no repository, and `git worktree prune` would delete its index.
func GitPointers(goos string, folders []api.Folder) map[string]string {
	if goos != "windows" {
		return nil
	}
	pointers := map[string]string{}
	translate := func(file, prefix string) (named string) {
		const longest = len("gitdir: \r\n") + maxPath
		named, found := strings.CutPrefix(gitpointer.Path(string(repo.ReadPlain(file, int64(longest)))), prefix)
		if inside := Inside(goos, named); found && inside != named && InPlace(folders, file) {
			pointers[file] = prefix + inside + "\n"
		}
		return named
	}
	for _, folder := range folders {
		if folder.Mode == api.Copy {
			continue
		}
		gitDir := folder.Path
		if folder.GitOf == "" {
			gitDir = filepath.Join(folder.Path, ".git")
			translate(gitDir, "gitdir: ")
		}
		worktrees, _ := os.ReadDir(filepath.Join(gitDir, "worktrees"))
		for _, worktree := range worktrees {
			// One may lie in a shared folder, as those that agents make do.
			dotGit := filepath.Clean(translate(filepath.Join(gitDir, "worktrees", worktree.Name(), "gitdir"), ""))
			if filepath.Base(dotGit) == ".git" && InPlace(folders, dotGit) {
				translate(dotGit, "gitdir: ")
			}
		}
	}
	return pointers
}
