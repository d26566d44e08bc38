//go:build unix

package tool

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// maxSymlinks is how many symlinks Linux follows in one path.
const maxSymlinks = 40

// against makes path absolute without cleaning it, since what .. means depends
// on the symlinks before it.
func against(base, path string) string {
	switch {
	case filepath.IsAbs(path):
		return path
	case path == "":
		return base
	}
	return base + "/" + path
}

// resolve removes symlinks and .. from an absolute path. Unlike
// filepath.EvalSymlinks it accepts parts that do not exist yet, and follows a
// symlink to them.
func resolve(path string) (string, error) {
	resolved, symlinks := "/", 0
	for rest := path; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(resolved, name)
		if name == "" || name == "." || name == ".." {
			resolved = next
			continue
		}
		target, err := os.Readlink(next)
		if err != nil {
			// Not a symlink. Whatever else is wrong shows when it is opened.
			resolved = next
			continue
		}
		if symlinks++; symlinks > maxSymlinks {
			return "", syscall.ELOOP
		}
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		rest = target + "/" + rest
	}
	return resolved, nil
}

func withSlash(folder string) string { return strings.TrimSuffix(folder, "/") + "/" }

// nearestFolder returns path if it is a folder, or else the closest above it.
func nearestFolder(path string) string {
	for ; path != "/"; path = filepath.Dir(path) {
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			break
		}
	}
	return path
}
