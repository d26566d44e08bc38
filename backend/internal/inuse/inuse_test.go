package inuse

import (
	"errors"
	"os"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyWindowsWaitsAndOnlyForAFileInUse(t *testing.T) {
	const notFound = syscall.Errno(2)
	for _, c := range []struct {
		goos         string
		cause        syscall.Errno
		held, atMost time.Duration
		fails        bool
	}{
		{"windows", accessDenied, time.Second, 1300 * time.Millisecond, false},
		{"windows", sharingViolation, 10 * time.Millisecond, 20 * time.Millisecond, false},
		{"windows", lockViolation, 1900 * time.Millisecond, 2200 * time.Millisecond, false},
		{"windows", accessDenied, time.Hour, 2200 * time.Millisecond, true},
		{"windows", notFound, time.Second, 0, true},
		{"linux", accessDenied, time.Second, 0, true}, // which is EIO there
	} {
		synctest.Test(t, func(t *testing.T) {
			began := time.Now()
			err := retry(c.goos, func() error {
				if time.Since(began) < c.held {
					return &os.LinkError{Op: "rename", Err: c.cause}
				}
				return nil
			})
			if (err != nil) != c.fails || c.fails && !errors.Is(err, c.cause) || time.Since(began) > c.atMost {
				t.Errorf("%+v: %v after %v", c, err, time.Since(began))
			}
		})
	}
}
