//go:build unix

package terminal

import (
	"os"

	"golang.org/x/sys/unix"
)

// InForeground is false for a shell's background job, whose terminal the person is using.
func InForeground() bool {
	group, err := unix.IoctlGetInt(int(os.Stderr.Fd()), unix.TIOCGPGRP)
	return err != nil || group == unix.Getpgrp()
}
