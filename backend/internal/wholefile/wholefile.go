// Package wholefile replaces a file so that no reader sees half of it.
package wholefile

import (
	"cmp"
	"io/fs"
	"os"
)

// Write gives the file that mode whatever the umask. It does not wait for the disk, and takes one writer of a path at a time.
func Write(path string, content []byte, mode fs.FileMode) error {
	draft := path + ".new"
	if err := cmp.Or(os.WriteFile(draft, content, mode), os.Chmod(draft, mode)); err != nil {
		return err
	}
	return os.Rename(draft, path)
}
