// Package bounded reads and collects input whose size cannot be trusted.
// To read only the start of something, use [io.LimitReader].
package bounded

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"paddock/backend/internal/filetype"
)

var (
	// ErrTooLarge says that there is more than the limit.
	ErrTooLarge = errors.New("it is too large")
	// ErrNotRegular says that a name leads to a folder, a pipe, a device or the like.
	ErrNotRegular = errors.New("it is not an ordinary file")
)

// ReadAll is [io.ReadAll] that fails with ErrTooLarge if there are more than limit bytes.
func ReadAll(from io.Reader, limit int64) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(from, limit+1))
	if int64(len(content)) > limit {
		return nil, ErrTooLarge
	}
	return content, err
}

// ReadFile reads a regular file of at most limit bytes. It follows links only inside the root, and never waits for a pipe.
func ReadFile(root *os.Root, name string, limit int64) ([]byte, error) {
	check := func(info fs.FileInfo, err error) error {
		switch {
		case err != nil:
			return err
		case !filetype.IsRegular(info):
			return ErrNotRegular
		case info.Size() > limit:
			return ErrTooLarge
		}
		return nil
	}
	// Merely opening a device can set it off.
	if err := check(root.Stat(name)); err != nil {
		return nil, err
	}
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := check(file.Stat()); err != nil { // it may have been swapped
		return nil, err
	}
	return ReadAll(file, limit)
}
