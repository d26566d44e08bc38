//go:build unix

package process

import (
	"errors"
	"sync"
	"syscall"
)

// Tree is a started program, the root, and all that it starts in turn.
type Tree struct {
	pid     int
	marker  string // the environment entry that the tree's processes inherit
	send    func(pid int, sig syscall.Signal) error
	environ func(pid int) []byte // may be nil

	done chan struct{}
	code int // set before done is closed

	// mu keeps the root from being reaped, which frees its pid for reuse,
	// while that pid is being signalled. It guards reapedAt.
	mu       sync.Mutex
	reapedAt int64 // on the clock of entry.started; 0 until then
}

// Wait waits for the root to end and returns its exit code, or 128+N if signal
// N ended it. Several goroutines may call it.
func (t *Tree) Wait() int {
	<-t.done
	return t.code
}

// Done is closed once the root has ended.
func (t *Tree) Done() <-chan struct{} { return t.done }

// Signal sends sig to the root's process group, if any of it is left.
func (t *Tree) Signal(sig syscall.Signal) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.reapedAt == 0 || t.ownsSession(processTable()) {
		_ = t.send(-t.pid, sig) // the group may be empty by now
	}
}

func (t *Tree) reap(exit *exitWatch) {
	defer close(t.done)
	if exit.poll(t.tryReap) {
		return
	}
	status, _, err := wait(t.pid, 0)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.recordExit(status, err)
}

func (t *Tree) tryReap() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	status, ended, err := wait(t.pid, syscall.WNOHANG)
	if ended {
		t.recordExit(status, err)
	}
	return ended
}

func (t *Tree) recordExit(status syscall.WaitStatus, err error) {
	t.reapedAt = tableClock()
	switch {
	case err != nil:
		t.code = 255 // something else reaped the root, and its code is lost
	case status.Signaled():
		t.code = 128 + int(status.Signal())
	default:
		t.code = status.ExitStatus()
	}
}

func wait(pid, options int) (status syscall.WaitStatus, ended bool, err error) {
	for {
		reaped, err := syscall.Wait4(pid, &status, options, nil)
		if !errors.Is(err, syscall.EINTR) {
			return status, reaped != 0, err
		}
	}
}
