// Package place notices that a shared folder is no longer at its path, and finds out where it went.
// A mount follows the folder and all else follows the path, so the two must not part.
package place

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	// maxNeighbours is how many entries of each folder on the way a search tries.
	maxNeighbours = 5000
	// inodeOnly starts an identity that the next new folder may get, once this one is deleted.
	inodeOnly = "inode "
)

// IdentityAt is the identity of the folder whose real path that is. It is empty if there is none.
func IdentityAt(path string) string {
	identity, _ := identify(path)
	return identity
}

func identify(path string) (string, error) {
	if resolved, err := filepath.EvalSymlinks(path); err != nil || resolved != path {
		return "", err
	}
	return identityAt(path)
}

// Left reports whether the folder with that identity is known not to be at the path.
func Left(path, identity string) bool {
	now, err := identify(path)
	return identity != "" && now != identity && !errors.Is(err, fs.ErrPermission)
}

// Search looks for a folder after one rename: of itself, or of a folder above it. It returns "" if that finds nothing.
func Search(path, identity string) string {
	if identity == "" || strings.HasPrefix(identity, inodeOnly) {
		return ""
	}
	for renamed := path; renamed != filepath.Dir(renamed); renamed = filepath.Dir(renamed) {
		parent := filepath.Dir(renamed)
		for _, name := range subfolders(parent) {
			candidate := filepath.Join(parent, name, path[len(renamed):])
			if found, _ := identityAt(candidate); found == identity && IdentityAt(candidate) == identity {
				return candidate
			}
		}
	}
	return ""
}

func subfolders(path string) (names []string) {
	folder, err := os.Open(path + string(filepath.Separator)) // with the slash, a pipe is refused
	if err != nil {
		return nil
	}
	defer folder.Close()
	entries, _ := folder.ReadDir(maxNeighbours) // what it could read will do
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}
