//go:build !linux && !darwin

package checkpoint

import (
	"errors"
	"os"
)

// Windows syncs a whole disk only for an administrator.
func joinDiskSync(*os.File) (disk uint64, joins bool) { return 0, false }

func syncDisk(*os.File) error { return errors.ErrUnsupported }
