//go:build unix

package terminal

import (
	"os"
	"os/signal"
	"syscall"
)

// OnResize calls resized whenever the terminal's size changes, until stopped.
func OnResize(resized func()) (stop func()) {
	changes := make(chan os.Signal, 1)
	signal.Notify(changes, syscall.SIGWINCH)
	go func() {
		for range changes {
			resized()
		}
	}()
	return func() {
		signal.Stop(changes)
		close(changes)
	}
}
