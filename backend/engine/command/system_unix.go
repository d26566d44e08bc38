//go:build unix

package command

import (
	"os/exec"
	"syscall"
)

// detach takes a command away from any terminal, where it could wait for an
// answer that nobody sees, and returns the way to give it Ctrl-C.
func detach(cmd *exec.Cmd) (interrupt func() error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
}
