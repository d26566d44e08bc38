package share

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"paddock/backend/api"
	"paddock/backend/git/repo"
)

const maxPrivate = 2000

// manifests are, for each dependency folder, the files that it sits beside.
var manifests = map[string][]string{
	"node_modules": {"package.json"},
	".venv":        {"pyproject.toml", "requirements.txt", "setup.py", "Pipfile"},
}

// Tools delete such folders whole, which a mount in them would prevent.
var generated = []string{"build", "coverage", "dist", "out", "site-packages", "target", "tmp", "vendor", "venv"}

// IsDependencies reports whether a folder of that name is one that a sandbox keeps to itself.
func IsDependencies(name string) bool { return manifests[name] != nil }

// DependencyNames are all such names.
func DependencyNames() []string { return slices.Sorted(maps.Keys(manifests)) }

// FindPrivate lists the dependency folders that exist, or that a manifest in a
// live folder calls for. It leaves out those that hold files which git tracks.
func FindPrivate(ctx context.Context, folders []api.Folder, hide []string) ([]string, error) {
	var private []string
	git := repo.Indexes{}
	for _, folder := range folders {
		if folder.Mode == api.Copy || folder.GitOf != "" {
			continue
		}
		Walk(ctx, folder.Path, func(path string, entry fs.DirEntry) bool {
			if position(folders, path) >= 0 || entry.IsDir() && (entry.Name() == ".git" || HiddenIn(folders, hide, path)) {
				return false
			}
			for name, beside := range manifests {
				wanted := filepath.Join(filepath.Dir(path), name)
				if (entry.Name() == name || slices.Contains(beside, entry.Name())) && !slices.Contains(private, wanted) &&
					position(folders, wanted) < 0 && !HiddenIn(folders, hide, wanted) && wantsPrivate(git, folder, path, wanted) {
					private = append(private, wanted)
				}
			}
			return !IsDependencies(entry.Name()) && len(private) <= maxPrivate
		})
	}
	if len(private) > maxPrivate {
		return nil, api.Errorf(api.CodeTooLarge, "A sandbox can keep %d node_modules and .venv folders private at most.", maxPrivate).
			Then("Share a smaller folder, or share those too with --share-deps.")
	}
	slices.Sort(private)
	return private, ctx.Err()
}

// wantsPrivate decides on a dependency folder, given the path that points to it: itself, or its manifest.
func wantsPrivate(git repo.Indexes, folder api.Folder, sign, wanted string) bool {
	above := strings.Split(filepath.ToSlash(filepath.Dir(wanted)[len(folder.Path):]), "/")
	isOutput := slices.ContainsFunc(above, func(name string) bool { return strings.HasPrefix(name, ".") || slices.Contains(generated, name) })
	if isOutput && !git.Tracks(sign) || !utf8.ValidString(wanted) {
		return false
	}
	info, err := os.Lstat(wanted)
	if err != nil {
		return folder.Mode == api.Live
	}
	return info.IsDir() && !git.Tracks(wanted)
}

// MakePrivate creates, as the user, the empty folders that private ones are mounted on.
func MakePrivate(folders []api.Folder, private []string) {
	inLive(folders, private, func(root *os.Root, relative string) {
		for _, manifest := range manifests[filepath.Base(relative)] {
			if _, err := root.Lstat(filepath.Join(filepath.Dir(relative), manifest)); err == nil {
				_ = root.Mkdir(relative, 0o755) // it exists, or the agent cannot make it either
			}
		}
	})
}

// ClearPrivate removes those of the folders that are empty.
func ClearPrivate(folders []api.Folder, private []string) {
	inLive(folders, private, func(root *os.Root, relative string) {
		if info, err := root.Lstat(relative); err == nil && info.IsDir() {
			_ = root.Remove(relative) // fails, as it should, unless it is empty
		}
	})
}

// inLive acts on each path that lies in a live folder, with no way out of that folder.
func inLive(folders []api.Folder, paths []string, act func(root *os.Root, relative string)) {
	for _, path := range paths {
		at := Innermost(folders, path)
		if at < 0 || folders[at].Mode != api.Live || RealPath(folders[at].Path) != folders[at].Path {
			continue
		}
		if root, err := os.OpenRoot(folders[at].Path); err == nil {
			act(root, RelativeTo(folders[at], path))
			root.Close()
		}
	}
}

// RelativeTo takes a clean path that lies in the folder.
func RelativeTo(folder api.Folder, path string) string {
	return strings.TrimPrefix(path[len(folder.Path):], string(filepath.Separator))
}

// InPlace reports whether a sandbox with these folders is shown the computer's own path, and not a copy's.
func InPlace(folders []api.Folder, path string) bool {
	at := Innermost(folders, path)
	return at >= 0 && folders[at].Mode != api.Copy
}
