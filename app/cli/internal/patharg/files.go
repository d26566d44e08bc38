package patharg

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"paddock/app/cli/internal/exit"
	"paddock/backend/api"
	"paddock/backend/folder/share"
)

// Shown is relative to its folder, unless the sandbox has several.
func Shown(sandbox api.Sandbox, folder, path string) string {
	if len(sandbox.Folders) > 1 {
		return filepath.Join(folder, path)
	}
	return path
}

// Files reads paths as the lists print them, or in full. In a shared folder, one that starts with . or .. starts there.
func Files(sandbox api.Sandbox, paths []string) (files []api.FileRef, err error) {
	for _, path := range paths {
		if path == "" {
			return nil, exit.Usagef("A path is empty.")
		}
		file := api.FileRef{Path: filepath.ToSlash(path)}
		if first, _, _ := strings.Cut(file.Path, "/"); filepath.IsAbs(path) || first == "." || first == ".." {
			if found, shared := locate(sandbox, path); shared {
				file = found
			} else if first != "." {
				return nil, fmt.Errorf("%s is in none of the folders of %s", path, sandbox.Name)
			}
		}
		files = append(files, file)
	}
	return files, nil
}

// locate finds the innermost shared folder that holds a path, which need not exist.
func locate(sandbox api.Sandbox, path string) (api.FileRef, bool) {
	path, _ = filepath.Abs(path) // if it fails, nothing holds the path
	for above := path; above != filepath.Dir(above); above = filepath.Dir(above) {
		resolved, _ := filepath.EvalSymlinks(above)
		holds := func(f api.Folder) bool {
			return f.Path == above || f.Path == resolved && !isSymlinkInside(sandbox, above)
		}
		if at := slices.IndexFunc(sandbox.Folders, holds); at >= 0 {
			relative, err := filepath.Rel(above, path)
			return api.FileRef{Folder: sandbox.Folders[at].Path, Path: filepath.ToSlash(relative)}, err == nil
		}
	}
	return api.FileRef{}, false
}

// isSymlinkInside reports whether a path lies in a shared folder, where a symlink is a file like any other.
func isSymlinkInside(sandbox api.Sandbox, path string) bool {
	parent, _ := filepath.EvalSymlinks(filepath.Dir(path))
	info, err := os.Lstat(path)
	return err == nil && !info.IsDir() && share.Innermost(sandbox.Folders, parent) >= 0
}
