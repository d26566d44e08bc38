package browse

import (
	"io"
	"io/fs"
	"os"

	"paddock/backend/internal/atomicfile"
)

// Save stores a download whole or not at all. Unless told to replace, it fails with [fs.ErrExist] if the name is taken.
func Save(root *os.Root, name string, mode fs.FileMode, replace bool, download func(io.Writer) error) error {
	draft, err := atomicfile.Create(root, name, mode)
	if err != nil {
		return err
	}
	defer draft.Discard()
	draft.Unsynced = true // a folder may hold thousands of files, and the sandbox keeps the originals
	if err := download(draft); err != nil {
		return err
	}
	if replace {
		return draft.Replace(name)
	}
	return draft.Add(name)
}
