package client

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"paddock/backend/internal/atomicfile"
)

// SaveFile replaces a file on this computer with all that write gives. If that breaks off, the old file stays.
func SaveFile(path string, mode fs.FileMode, write func(io.Writer) error) error {
	folder, name := filepath.Dir(path), filepath.Base(path)
	unwritable := func(err error) error {
		return fmt.Errorf("cannot save in %s (%w): choose another folder", folder, errors.Unwrap(err))
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return unwritable(err)
	}
	defer root.Close()
	draft, err := atomicfile.Create(root, name, mode)
	if err != nil {
		return unwritable(err)
	}
	defer draft.Discard()
	if err := write(draft); err != nil {
		return err
	}
	return draft.Replace(name)
}
