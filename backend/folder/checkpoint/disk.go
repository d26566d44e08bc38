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

// replaceFile leaves either the old content or the new, whenever it is interrupted.
func replaceFile(path string, data []byte) error {
	file, err := os.OpenFile(path+".tmp", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if _, err := file.Write(data); err != nil {
		discard(file)
		return err
	}
	return publish(file, path)
}

func discard(file *os.File) {
	file.Close()
	os.Remove(file.Name())
}

// publish gives a finished file its name, durably.
func publish(file *os.File, path string) error {
	err := errors.Join(file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		os.Remove(file.Name())
		return err
	}
	syncDir(filepath.Dir(path))
	return nil
}

// syncDir makes the names in a folder durable.
func syncDir(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync() // not every system can
		folder.Close()
	}
}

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
		return api.Errorf(api.CodeUnavailable, "No checkpoint of %s could be stored, since the disk that holds %s is full.", f.Path, filepath.Dir(f.dir)).
			Then("Free some space, and try again. Earlier checkpoints are intact.")
	default:
		return api.Errorf(api.CodeUnavailable, "The checkpoints of %s cannot be used (%v).", f.Path, err).Then("Check %s, and try again.", f.dir)
	}
}
