package client

import (
	"io/fs"

	"paddock/backend/internal/filetype"
)

// CanUpload reports whether an entry of a folder on this computer is a file with content, as one that OneDrive keeps is too.
func CanUpload(entry fs.DirEntry) bool { return filetype.IsRegularEntry(entry) }
