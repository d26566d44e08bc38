package share

import (
	"path/filepath"
	"slices"

	"paddock/backend/api"
	"paddock/backend/git/repo"
)

// Amend returns a sandbox's folders with some added, or given another mode, and
// some removed. A worktree's main git folder comes and goes with it.
func Amend(folders, add []api.Folder, remove, private []string) ([]api.Folder, error) {
	add, err := Resolve(add, private)
	if err != nil {
		return nil, err
	}
	amended := slices.Clone(folders)
	for _, path := range remove {
		at := position(amended, filepath.Clean(Expand(path))) // it may be gone, or a symlink by now
		if at < 0 {
			at = position(amended, RealPath(Expand(path)))
		}
		if at < 0 {
			return nil, api.Errorf(api.CodeNotFound, "%.300s is not one of this sandbox's folders.", path).Then("List them with `paddock ls`.")
		}
		amended = slices.Delete(amended, at, at+1)
	}
	var changed []api.Folder
	for _, folder := range add {
		switch at := position(amended, folder.Path); {
		case at < 0:
			amended = append(amended, folder)
		case amended[at] != folder:
			amended[at] = folder
		default:
			continue
		}
		changed = append(changed, folder)
	}
	for _, main := range folders {
		if at := position(amended, main.GitOf); main.GitOf == "" || at >= 0 && !slices.Contains(changed, amended[at]) {
			continue
		}
		amended = slices.DeleteFunc(amended, func(folder api.Folder) bool { return folder == main })
		// Another worktree of that repository may still need it.
		for _, folder := range amended {
			if folder.Sent == "" && repo.MainGit(folder.Path) == main.Path {
				changed = append(changed, folder)
			}
		}
	}
	return WithMainGits(amended, changed, private)
}

func position(folders []api.Folder, path string) int {
	return slices.IndexFunc(folders, func(folder api.Folder) bool { return folder.Path == path })
}
