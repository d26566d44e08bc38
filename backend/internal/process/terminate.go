package process

import (
	"os"
	"syscall"
)

// Terminate asks a process to end, and does not wait for it.
func Terminate(pid int) {
	if process, err := os.FindProcess(pid); err == nil && pid > 0 && process.Signal(syscall.SIGTERM) != nil {
		_ = process.Kill() // Windows has no signals; the caller sees whether it worked
	}
}
