// Package share decides which folders may be shared, and where they appear inside.
package share

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"paddock/backend/api"
	"paddock/backend/internal/spelling"
	"paddock/backend/internal/subpath"
	"paddock/backend/link"
)

const (
	maxFolders = 64
	maxPath    = 4096

	exposesHome = "it would expose your whole home folder, keys included"
)

var errTooManyFolders = api.Errorf(api.CodeTooLarge, "A sandbox can share %d folders at most.", maxFolders).
	Then("Share a folder that holds them.")

// Expand replaces a leading ~ with the user's home folder.
func Expand(path string) string {
	rest, found := strings.CutPrefix(path, "~")
	if home, err := os.UserHomeDir(); found && err == nil && (rest == "" || os.IsPathSeparator(rest[0])) {
		return home + rest
	}
	return path
}

// Resolve returns the folders by their real paths, or says why one cannot be
// shared. No folder may hold, or lie in, one of the private paths.
func Resolve(folders []api.Folder, private []string) ([]api.Folder, error) {
	if len(folders) > maxFolders {
		return nil, errTooManyFolders
	}
	var resolved []api.Folder
	for _, folder := range folders {
		folder, err := resolve(folder, private)
		if err != nil {
			return nil, err
		}
		if position(resolved, folder.Path) >= 0 {
			return nil, api.Errorf(api.CodeInvalid, "%s is given twice.", folder.Path).Then("Share it once.")
		}
		resolved = append(resolved, folder)
	}
	return resolved, nil
}

func resolve(folder api.Folder, private []string) (api.Folder, error) {
	if folder.Sent != "" {
		return admit(folder)
	}
	path, err := Locate(folder.Path)
	if err != nil {
		return folder, err
	}
	if why := objection(path, private); why != "" {
		return folder, errObjection(path, why)
	}
	if settings := engineSettings(path); settings != "" && folder.Mode == api.Live {
		return folder, api.Errorf(api.CodeInvalid, "%s cannot be shared live: it holds %s, which tells Podman what to run on this computer.",
			path, settings).
			Then("Share it as a copy, or read-only.")
	}
	return api.Folder{Path: path, Mode: folder.Mode}, nil
}

func errObjection(path, why string) error {
	return api.Errorf(api.CodeInvalid, "%s cannot be shared: %s.", path, why).Then("Share the project's own folder instead.")
}

// Locate returns the real path of a folder that exists, as its disk spells it.
func Locate(path string) (string, error) {
	if path = Expand(path); len(path) > maxPath || !filepath.IsAbs(path) {
		return "", api.Errorf(api.CodeInvalid, "%.200q is not a full path.", path).Then("Write the folder's path from its start.")
	}
	resolved, err := filepath.EvalSymlinks(path)
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(resolved)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", api.Errorf(api.CodeInvalid, "The folder %s does not exist.", path).Then("Check the path, or create the folder first.")
	case err != nil:
		return "", api.Errorf(api.CodeInvalid, "The folder %s cannot be opened (%v).", path, err).Then("Check the path and its permissions.")
	case !info.IsDir():
		return "", api.Errorf(api.CodeInvalid, "%s is a file, not a folder.", path).Then("Share the folder that holds it.")
	}
	return spelling.OnDisk(resolved), nil
}

// Verify checks, before a start, that the folders are still what was shared. A
// sandbox that shares a parent could have put a symlink in one's place.
func Verify(folders []api.Folder) error {
	for _, folder := range folders {
		if folder.Sent != "" {
			continue
		}
		path, err := Locate(folder.Path)
		if err != nil {
			return api.AsError(err).Then("Put the shared folder back, or stop sharing it with `paddock unshare`.")
		}
		if RealPath(folder.Path) != folder.Path {
			return api.Errorf(api.CodeInvalid, "The shared folder %s has become a link to %s.", folder.Path, path).
				Then("Put the folder back, or stop sharing it with `paddock unshare`.")
		}
	}
	return nil
}

func objection(path string, private []string) string {
	if filepath.Dir(path) == path {
		return "it is the whole disk"
	}
	if home, err := os.UserHomeDir(); err == nil && holdsOnDisk(path, RealPath(home)) {
		return exposesHome
	}
	for _, own := range append(engineFolders(), private...) {
		if own = RealPath(own); own != "" && (holdsOnDisk(path, own) || holdsOnDisk(own, path)) {
			return "it would expose " + own + ", which controls Paddock or its engine"
		}
	}
	return objectionInside(Inside(runtime.GOOS, path))
}

func objectionInside(inside string) string {
	// The guest writes to some of these as root, and the container needs the rest.
	for _, system := range []string{
		"/etc", "/proc", "/sys", "/dev", "/run/paddock", "/run/user", "/run/podman", "/run/docker", "/run/containerd", link.BootDir,
	} {
		if subpath.Slash.Within(system, inside) || subpath.Slash.Within(inside, system) {
			return "it is a system folder"
		}
	}
	if wslHome.MatchString(inside) {
		return exposesHome
	}
	if subpath.Slash.Within(inside, link.HomeDir) ||
		slices.Contains([]string{"/usr", "/usr/bin", "/usr/sbin", "/usr/lib", "/bin", "/sbin", "/lib", "/var"}, inside) {
		return "the sandbox needs that path for itself"
	}
	return ""
}

// RealPath is the path with no symlinks in it, or the path itself if it leads nowhere.
func RealPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil && path != "" {
		return resolved
	}
	return path
}

// holdsOnDisk also sees through another spelling, as on a disk that ignores case.
func holdsOnDisk(folder, path string) bool {
	wanted, err := os.Stat(folder)
	for above := path; err == nil && above != filepath.Dir(above); above = filepath.Dir(above) {
		if info, err := os.Stat(above); err == nil && os.SameFile(wanted, info) {
			return true
		}
	}
	return subpath.Within(filepath.Clean(folder), filepath.Clean(path))
}

// Complete lists up to 50 folders whose paths start with prefix, for a path field.
func Complete(prefix string) []string {
	parent, start := filepath.Split(prefix)
	found := []string{}
	if !filepath.IsAbs(Expand(parent)) {
		return found
	}
	entries, _ := os.ReadDir(Expand(parent))
	for _, entry := range entries {
		hidden := strings.HasPrefix(entry.Name(), ".") && start == ""
		if entry.IsDir() && !hidden && strings.HasPrefix(entry.Name(), start) && len(found) < 50 {
			found = append(found, parent+entry.Name())
		}
	}
	return found
}
