//go:build unix

package tool

import (
	"context"
	"errors"
	"io/fs"
	"syscall"

	"paddock/backend/api"
)

// fileError words a failure of the file system at path.
func fileError(path string, err error) error {
	if worded, ok := errors.AsType[*api.Error](err); ok {
		return worded
	}
	errno, isErrno := errors.AsType[syscall.Errno](err)
	if isErrno {
		err = errno
	}
	switch errno {
	case syscall.ENOENT:
		return api.Errorf(api.CodeNotFound, "%s does not exist.", path).Then("Check the path, or look for it with glob.")
	case syscall.ENOTDIR:
		return api.Errorf(api.CodeInvalid, "%s needs a folder where there is a file.", path).Then("Check the path.")
	case syscall.ELOOP:
		return api.Errorf(api.CodeInvalid, "%s leads through a loop of links.", path).Then("Repair the links.")
	case syscall.ENAMETOOLONG:
		return api.Errorf(api.CodeInvalid, "The name %s is too long.", path).Then("Use a shorter one.")
	case syscall.EACCES, syscall.EPERM:
		return api.Errorf(api.CodeForbidden, "Permission for %s is denied.", path).
			Then("Check the owner and mode of the file and of its folder.")
	case syscall.EROFS:
		return api.Errorf(api.CodeForbidden, "%s is on a read-only file system.", path).Then("Write somewhere else.")
	case syscall.ENOSPC, syscall.EDQUOT:
		return api.Errorf(api.CodeUnavailable, "There is no disk space left for %s.", path).
			Then("Delete some files, or raise the disk cap.")
	case syscall.EBUSY:
		return api.Errorf(api.CodeConflict, "%s is mounted or in use, so it cannot be replaced.", path).
			Then("Change it in place with exec.")
	}
	return api.Errorf(api.CodeUnavailable, "%s cannot be used: %v.", path, err).Then("Check the file, and try again.")
}

func tooLargeError(path string) error {
	return api.Errorf(api.CodeTooLarge, "%s is too large for this tool, whose limit is %d MiB.", path, maxFileBytes>>20).
		Then("Use grep, or exec with a program such as head or sed.")
}

func swappedError(path string) error {
	return api.Errorf(api.CodeConflict, "%s was replaced while it was being opened.", path).Then("Try again.")
}

// checkRegular refuses all but regular files. Opening another kind could
// block, or have an effect.
func checkRegular(path string, mode fs.FileMode) error {
	kind := "a device"
	switch {
	case mode.IsRegular():
		return nil
	case mode&fs.ModeSymlink != 0:
		return swappedError(path) // symlinks were resolved a moment ago
	case mode.IsDir():
		return api.Errorf(api.CodeInvalid, "%s is a folder.", path).Then("Name a file; glob lists them.")
	case mode&fs.ModeNamedPipe != 0:
		kind = "a pipe"
	case mode&fs.ModeSocket != 0:
		kind = "a socket"
	}
	return api.Errorf(api.CodeInvalid, "%s is %s, not a regular file.", path, kind).Then("Use exec to work with it.")
}

func checkCancelled(ctx context.Context) error {
	if ctx.Err() == nil {
		return nil
	}
	return api.Errorf(api.CodeUnavailable, "The call was cancelled before it finished.").Then("Call again if it is still needed.")
}
