// Package removeall deletes a folder that a sandbox has written to.
package removeall

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Folder is os.RemoveAll that also deletes folders that are read-only.
func Folder(path string) error {
	if err := os.RemoveAll(path); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	_ = filepath.WalkDir(path, func(at string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(at, 0o700) // RemoveAll reports what that leaves
		}
		return nil
	})
	return os.RemoveAll(path)
}
