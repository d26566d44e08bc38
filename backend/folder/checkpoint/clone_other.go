//go:build !linux

package checkpoint

import (
	"errors"
	"os"
)

// Only Linux can clone a part of a file into a pack.
func (w *packer) snapshot(source) *os.File { return nil }

func cloneRange(*os.File, int64, source, int64, int64) error { return errors.ErrUnsupported }

// The clonefile of macOS would bring along the file's extended attributes and flags, which an agent can set.
func cloneFile(*os.Root, string, *os.File) *os.File { return nil }
