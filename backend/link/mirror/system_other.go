//go:build !linux

package mirror

import (
	"errors"
	"io/fs"
	"os"
)

// Both sides of a mirror run in pods, and so on Linux.

type stamp struct{ changed int64 }

func stampOf(fs.FileInfo) stamp                 { return stamp{} }
func renameInto(string, *os.File, string) error { return errors.ErrUnsupported }
func flush(string) error                        { return errors.ErrUnsupported }
func roomIn(string) (Room, error)               { return Room{}, errors.ErrUnsupported }
