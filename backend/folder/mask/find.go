package mask

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/folder/share"
	"paddock/backend/internal/subpath"
)

// Find returns the file at a path in a folder if it is one to keep out, or else nil: it holds keys,
// and is not as git has it. It is for folders that no sandbox works in, and so remembers nothing.
func Find(folder, path string) *File { return find(folder, path, filepath.Base(path), indexes{}) }

func find(folder, path, name string, git indexes) *File {
	if !MayHoldKeys(name) || inPackage(folder, path, name) {
		return nil
	}
	if file, err := read(folder, path, name); err == nil && file.HoldsKeys() && !git.hold(file) {
		return file
	}
	return nil
}

// inPackage is true of the keys that installed packages bring for their tests.
func inPackage(folder, path, name string) bool {
	return formatOf(name) != dotenv && slices.ContainsFunc(strings.Split(filepath.ToSlash(path[len(folder):]), "/"), func(step string) bool {
		return step == "node_modules" || step == "site-packages"
	})
}

// FindAll returns what Find does for each file in a folder, and for what symlinks there lead to, by relative paths with slashes.
func FindAll(ctx context.Context, folder string) map[string]*File {
	found, git := map[string]*File{}, indexes{}
	share.Walk(ctx, folder, func(path string, entry fs.DirEntry) bool {
		if entry.Type()&fs.ModeSymlink != 0 && MayHoldKeys(entry.Name()) {
			path = share.RealPath(path)
		}
		if relative, _ := subpath.Cut(folder, path); relative != "" && !entry.IsDir() {
			if file := find(folder, path, entry.Name(), git); file != nil {
				found[relative] = file
			}
		}
		return !share.IsDependencies(entry.Name())
	})
	return found
}

// FindAs is Find for a file that is known to be one to keep out, whatever its name.
func FindAs(folder, path string) *File {
	if MayHoldKeys(filepath.Base(path)) {
		return Find(folder, path)
	}
	return find(folder, path, ".env", indexes{}) // what a symlink leads to
}

// Exposed lists the first files with keys in some folders, for a sandbox that can keep none out.
func Exposed(ctx context.Context, folders []api.Folder) (paths []string) {
	ctx, cancel := context.WithTimeout(ctx, inspectTime)
	defer cancel()
	for _, folder := range folders {
		for _, file := range FindAll(ctx, folder.Path) {
			paths = append(paths, file.path)
		}
	}
	slices.Sort(paths)
	return FirstListed(slices.Compact(paths))
}
