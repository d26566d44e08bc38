package wholefile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// Publish gives a finished draft its name. Unless told to replace, it fails if that was taken meanwhile.
func Publish(root *os.Root, draft, name string, replace bool) error {
	if replace {
		return root.Rename(draft, name)
	}
	if root.Link(draft, name) == nil {
		return root.Remove(draft)
	}
	// The name is taken, or the disk has no hard links.
	if _, err := root.Lstat(name); !errors.Is(err, fs.ErrNotExist) {
		return syscall.EEXIST
	}
	return root.Rename(draft, name)
}
