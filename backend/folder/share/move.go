package share

import (
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/subpath"
)

// MovedPath is where a path is after a move, and whether that concerns it. It takes the paths of any system.
func MovedPath(path string, move api.MoveFolder) (string, bool) {
	rest, found := strings.CutPrefix(path, move.From)
	if found && move.From != "" && (rest == "" || rest[0] == '/' || rest[0] == '\\' && SystemOf(path) == "windows") {
		return move.To + rest, true
	}
	return path, false
}

// ResolveMove gives a move on this computer real paths. The old one may be gone, or a symlink by now.
func ResolveMove(move api.MoveFolder, shared []api.Folder) (_ api.MoveFolder, err error) {
	if move.From = filepath.Clean(Expand(move.From)); len(move.From) > maxPath || !filepath.IsAbs(move.From) {
		return move, errNotShared(move.From)
	}
	if !slices.ContainsFunc(shared, func(folder api.Folder) bool { return subpath.Within(filepath.Clean(move.From), folder.Path) }) {
		move.From = filepath.Join(RealPath(filepath.Dir(move.From)), filepath.Base(move.From))
	}
	move.To, err = Locate(move.To)
	return move, err
}

// Move returns a sandbox's folders, in their order, as they are after a move. It does not check that they may be shared.
func Move(folders []api.Folder, move api.MoveFolder) ([]api.Folder, error) {
	moved := slices.Clone(folders)
	for i, folder := range folders {
		path, concerned := MovedPath(folder.Path, move)
		switch {
		case (folder.Sent != "") != move.Sent:
			continue
		case concerned && move.From == move.To:
			return nil, api.Errorf(api.CodeInvalid, "The old and the new path are both %s.", move.To).
				Then("To go on with what is there now, start the sandbox.")
		case concerned && position(folders, path) >= 0:
			return nil, api.Errorf(api.CodeConflict, "%s is one of this sandbox's folders already.", path).Then("Unshare it first.")
		}
		moved[i].Path = path
		moved[i].GitOf, _ = MovedPath(folder.GitOf, move)
	}
	if slices.Equal(moved, folders) {
		return nil, errNotShared(move.From)
	}
	return moved, nil
}

func errNotShared(path string) error {
	return api.Errorf(api.CodeNotFound, "%.300s is not one of this sandbox's folders.", path).Then("List them with `paddock ls`.")
}
