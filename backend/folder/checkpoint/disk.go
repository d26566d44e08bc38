package checkpoint

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/shirou/gopsutil/v4/disk"

	"paddock/backend/api"
)

var errDamaged = api.Errorf(api.CodeUnavailable, "A part of this checkpoint is damaged or missing.").Then("Use another checkpoint.")

// SetFlag keeps a yes or no for the next process. It is lost if the disk is full.
func (s *Store) SetFlag(name string, raised bool) {
	if raised {
		_ = os.WriteFile(filepath.Join(s.dir, name+".flag"), nil, 0o600)
	} else {
		os.Remove(filepath.Join(s.dir, name+".flag"))
	}
}

// Flag returns what SetFlag kept.
func (s *Store) Flag(name string) bool {
	_, err := os.Stat(filepath.Join(s.dir, name+".flag"))
	return err == nil
}

// checkRoom keeps a large checkpoint from taking the last of a disk.
func checkRoom(dir string) error {
	if usage, err := disk.Usage(dir); err == nil && usage.Free < min(1<<30, usage.Total/50) {
		return syscall.ENOSPC
	}
	return nil
}

// DiskFull reports whether that is why a write failed.
func DiskFull(err error) bool {
	const windowsDiskFull, windowsHandleDiskFull = syscall.Errno(112), syscall.Errno(39)
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) ||
		runtime.GOOS == "windows" && (errors.Is(err, windowsDiskFull) || errors.Is(err, windowsHandleDiskFull))
}

// explain words a failure of the store.
func (f *Folder) explain(err error) error {
	_, worded := errors.AsType[*api.Error](err)
	switch {
	case err == nil || worded || errors.Is(err, context.Canceled):
		return err
	case DiskFull(err):
		return api.Errorf(api.CodeUnavailable, "No checkpoint of %s could be stored, since the disk that holds %s is full.",
			f.Path, filepath.Dir(f.dir)).
			Then("Free some space, and try again. Earlier checkpoints are intact.")
	default:
		return api.Errorf(api.CodeUnavailable, "The checkpoints of %s cannot be used (%v).", f.Path, err).Then("Check %s, and try again.", f.dir)
	}
}
