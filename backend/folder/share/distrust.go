package share

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"paddock/backend/internal/subpath"
)

// written are the folders that an agent can write, or could since this process began.
var written struct {
	sync.Mutex
	folders []string
}

// Distrust notes that an agent can write in a folder, and takes what lies there off this
// process's PATH: direnv or an active virtual environment would have Paddock run the project's own git.
func Distrust(folder string) {
	written.Lock()
	defer written.Unlock()
	if !slices.Contains(written.folders, folder) {
		written.folders = append(written.folders, folder)
	}
	kept := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(entry string) bool {
		return !filepath.IsAbs(entry) || reaches(folder, entry)
	})
	_ = os.Setenv("PATH", strings.Join(kept, string(filepath.ListSeparator))) // it was a valid value
}

// Distrusted reports whether an agent may have written a file, such as a setting that is a symlink into shared dotfiles.
func Distrusted(path string) bool {
	written.Lock()
	defer written.Unlock()
	return slices.ContainsFunc(written.folders, func(folder string) bool { return reaches(folder, path) })
}

// reaches reports whether a path, or a folder above it, lies in a folder or is a symlink into it.
func reaches(folder, path string) bool {
	for ; filepath.IsAbs(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
		if subpath.Within(folder, filepath.Clean(RealPath(path))) {
			return true
		}
	}
	return false
}

// engineSettings returns one of Podman's settings that lies in a folder, or nothing. They name programs that it runs.
func engineSettings(folder string) string {
	home, _ := os.UserHomeDir()
	settings := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "containers")
	for _, path := range []string{
		filepath.Join(settings, "containers.conf"), filepath.Join(settings, "containers.conf.d"), filepath.Join(settings, "storage.conf"),
		os.Getenv("CONTAINERS_CONF"), os.Getenv("CONTAINERS_STORAGE_CONF"),
	} {
		if reaches(folder, path) {
			return path
		}
	}
	return ""
}
