package command

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// detach keeps a command from opening a console, and returns the way to end it.
func detach(cmd *exec.Cmd) (interrupt func() error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return func() error { return cmd.Process.Kill() }
}
