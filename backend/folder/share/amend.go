package share

import (
	"path/filepath"
	"slices"

	"paddock/backend/api"
	"paddock/backend/git/repo"
	"paddock/backend/internal/spelling"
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
		at, err := find(amended, path)
		if err != nil {
			return nil, err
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

// PutFirst makes one of a sandbox's folders the first, which is its working directory.
func PutFirst(folders []api.Folder, path string) ([]api.Folder, error) {
	at, err := find(folders, path)
	if err != nil {
		return nil, api.AsError(err).Then("The working directory is one of them. Add it first with `paddock share`.")
	}
	if folders[at].GitOf != "" {
		return nil, api.Errorf(api.CodeInvalid, "%s holds only git's own files.", folders[at].Path).Then("Choose its worktree.")
	}
	return slices.Concat(folders[at:at+1], folders[:at], folders[at+1:]), nil
}

// find takes a path as the person gave it. The folder may be gone, or a symlink by now.
func find(folders []api.Folder, path string) (int, error) {
	resolved := RealPath(Expand(path))
	for _, candidate := range []string{path, filepath.Clean(Expand(path)), resolved, spelling.OnDisk(resolved)} {
		if at := position(folders, candidate); at >= 0 {
			return at, nil
		}
	}
	return 0, api.Errorf(api.CodeNotFound, "%.300s is not one of this sandbox's folders.", path).Then("List them with `paddock ls`.")
}

func position(folders []api.Folder, path string) int {
	return slices.IndexFunc(folders, func(folder api.Folder) bool { return folder.Path == path })
}
