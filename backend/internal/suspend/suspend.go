// Package suspend pauses a container that has no cgroup to freeze, with a signal to each of its processes.
package suspend

import (
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"syscall"
	"time"

	"paddock/backend/internal/process"
)

// Linux's numbers. Elsewhere there is no /proc, and so nothing to signal.
const (
	sigCont = syscall.Signal(18)
	sigStop = syscall.Signal(19)
)

var firstOfNamespace = regexp.MustCompile(`(?m)^NSpid:(\t\d+)+\t1$`)

// IsContainer reports whether pid is the first process of a container.
func IsContainer(pid int) bool {
	status, _ := os.ReadFile(process.Dir(pid) + "/status")
	return firstOfNamespace.Match(status)
}

// Stopped reports whether the container with that first process is paused.
func Stopped(first int) bool { return isStopped(first) && IsContainer(first) }

func isStopped(pid int) bool { return stat(pid).State == 'T' }

// Stop stops first and its descendants. Parents go first, so that no shell sees its job stop.
func Stop(ctx context.Context, first int) error {
	signalled := map[int]bool{}
	// A process may fork between the listing and its signal.
	for before := -1; before != len(signalled) && ctx.Err() == nil; {
		before = len(signalled)
		for _, pid := range family(first) {
			if !signalled[pid] {
				if err := signal(pid, sigStop); err != nil {
					return errors.Join(err, Resume(first))
				}
				signalled[pid] = true
			}
		}
	}
	// A signal takes effect only once its process is scheduled.
	for now := stat(first); now.Alive() && now.State != 'T' && ctx.Err() == nil; now = stat(first) {
		time.Sleep(time.Millisecond)
	}
	return ctx.Err()
}

// Resume undoes Stop.
func Resume(first int) (err error) {
	for _, pid := range slices.Backward(family(first)) {
		err = errors.Join(err, signal(pid, sigCont))
	}
	return err
}

func signal(pid int, signal os.Signal) error {
	target, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	defer func() { _ = target.Release() }()
	if err := target.Signal(signal); !errors.Is(err, os.ErrProcessDone) {
		return err
	}
	return nil
}

// family lists first and its descendants, parents before their children.
func family(first int) []int {
	children := map[int][]int{}
	for _, pid := range process.IDs("/proc") {
		parent := stat(pid).Parent
		children[parent] = append(children[parent], pid)
	}
	pids := []int{first}
	for i := 0; i < len(pids); i++ {
		pids = append(pids, children[pids[i]]...)
	}
	return pids
}

func stat(pid int) process.Stat { return process.ReadStat(process.Dir(pid)) }
