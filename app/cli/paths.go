package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/share"
)

// shownPath is relative to its folder, unless the sandbox has several.
func shownPath(sandbox api.Sandbox, folder, path string) string {
	if len(sandbox.Folders) > 1 {
		return filepath.Join(folder, path)
	}
	return path
}

// fileRefs reads paths as the lists print them, or in full. In a shared folder, one that starts with . or .. starts there.
func fileRefs(sandbox api.Sandbox, paths []string) (files []api.FileRef, err error) {
	for _, path := range paths {
		if path == "" {
			return nil, usageError("A path is empty.")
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
		if at := slices.IndexFunc(sandbox.Folders, func(f api.Folder) bool { return f.Path == above || f.Path == resolved && !isLinkInside(sandbox, above) }); at >= 0 {
			relative, err := filepath.Rel(above, path)
			return api.FileRef{Folder: sandbox.Folders[at].Path, Path: filepath.ToSlash(relative)}, err == nil
		}
	}
	return api.FileRef{}, false
}

// isLinkInside reports whether a path lies in a shared folder, where a link is a file like any other.
func isLinkInside(sandbox api.Sandbox, path string) bool {
	parent, _ := filepath.EvalSymlinks(filepath.Dir(path))
	info, err := os.Lstat(path)
	return err == nil && !info.IsDir() && share.Innermost(sandbox.Folders, parent) >= 0
}
