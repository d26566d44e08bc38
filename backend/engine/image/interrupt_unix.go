//go:build unix

package image

import (
	"os/exec"
	"syscall"
)

// interruptGroup makes a cancelled command get Ctrl-C, so that it unmounts and cleans up.
func interruptGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
}
