package share

import (
	"path/filepath"
	"slices"

	"paddock/backend/api"
	"paddock/backend/git/repo"
	"paddock/backend/internal/subpath"
)

// WithMainGits returns the folders, followed by the main git folder of each new
// one that is a linked worktree. A copy gets none: it would be a live way out.
func WithMainGits(folders, added []api.Folder, private []string) ([]api.Folder, error) {
	folders = slices.Clone(folders)
	for _, folder := range added {
		if folder.Mode == api.Copy {
			continue
		}
		main := repo.MainGit(folder.Path)
		if main == "" {
			continue
		}
		switch at := Innermost(folders, main); {
		case at < 0:
			if _, err := Resolve([]api.Folder{{Path: main}}, private); err != nil {
				return nil, api.AsError(err).Then("The worktree %s needs it. Share a clone instead.", folder.Path)
			}
			folders = append(folders, api.Folder{Path: main, Mode: folder.Mode, GitOf: folder.Path})
		case folders[at].GitOf != "" && folder.Mode == api.Live:
			folders[at].Mode, folders[at].GitOf = api.Live, folder.Path
		}
	}
	if len(folders) > maxFolders {
		return nil, errTooManyFolders
	}
	return folders, nil
}

// Innermost is the position of the deepest folder that holds path, or -1.
func Innermost(folders []api.Folder, path string) int {
	found := -1
	for at, folder := range folders {
		if subpath.Within(folder.Path, filepath.Clean(path)) && (found < 0 || len(folder.Path) > len(folders[found].Path)) {
			found = at
		}
	}
	return found
}
