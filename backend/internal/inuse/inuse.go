// Package inuse waits for a file that another program has open. On Windows nothing can replace, move or delete such a file,
// and a virus scanner, the search index or a sync client opens each file for a moment after it is written.
package inuse

import (
	"errors"
	"runtime"
	"syscall"
	"time"
)

const patience = 2 * time.Second

// Windows' numbers. A rename onto an open file reads as denied.
const (
	accessDenied     = syscall.Errno(5)
	sharingViolation = syscall.Errno(32)
	lockViolation    = syscall.Errno(33)
)

// Retry repeats a change for up to two seconds, while it fails as it would for a file that is open.
// The other program may write to the file meanwhile, so a check of the content belongs inside change.
func Retry(change func() error) error { return retry(runtime.GOOS, change) }

func retry(goos string, change func() error) error {
	err := change()
	for waited, pause := time.Duration(0), time.Millisecond; isInUse(goos, err) && waited < patience; pause = min(2*pause, patience/10) {
		time.Sleep(pause)
		waited, err = waited+pause, change()
	}
	return err
}

func isInUse(goos string, err error) bool {
	return goos == "windows" && (errors.Is(err, accessDenied) || errors.Is(err, sharingViolation) || errors.Is(err, lockViolation))
}
