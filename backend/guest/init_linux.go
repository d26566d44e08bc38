package guest

import (
	"os"
	"os/signal"
	"runtime"

	"golang.org/x/sys/unix"
)

// Only an init function can keep the main goroutine on the first thread, which asInit needs.
func init() {
	if os.Getpid() == 1 {
		runtime.LockOSThread()
	}
}

// asInit does the duties of a container's first process until serve returns.
func asInit(serve func() error) error {
	// The kernel keeps from that process the signals sent inside that it has no handler for, even SIGKILL. Go handles the rest,
	// some by ending. They are dropped here and not ignored, since children would inherit that.
	signal.Notify(make(chan os.Signal, 1))
	ended, served := make(chan os.Signal, 1), make(chan error, 1)
	signal.Notify(ended, unix.SIGCHLD)
	go func() { served <- serve() }()
	for {
		select {
		case err := <-served:
			return err
		case <-ended:
			reapOrphans()
		}
	}
}

// reapOrphans waits for the first thread's children alone. It starts none, and the kernel gives it all orphans.
// So the guest's own children keep their exit codes for whoever started them.
func reapOrphans() {
	for {
		if pid, _ := unix.Wait4(-1, nil, unix.WNOHANG|unix.WNOTHREAD, nil); pid <= 0 {
			return
		}
	}
}
