package process

import (
	"bytes"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const ioctlPendingBytes = unix.TIOCINQ

// exitWatch awaits a child through Go's poller. A blocking wait would hold a
// thread per child, and threads count against a container's cap on processes.
type exitWatch struct{ pidfd int }

func watchExit(attr *syscall.SysProcAttr) *exitWatch {
	watch := &exitWatch{pidfd: -1}
	attr.PidFD = &watch.pidfd
	return watch
}

// poll calls reap whenever the child may have ended, until it returns true.
// It returns false if the kernel cannot poll for a process.
func (w *exitWatch) poll(reap func() bool) bool {
	if w.pidfd < 0 {
		return false
	}
	err := unix.SetNonblock(w.pidfd, true)
	file := os.NewFile(uintptr(w.pidfd), "pidfd")
	defer file.Close()
	if err != nil {
		return false
	}
	conn, err := file.SyscallConn()
	return err == nil && conn.Read(func(uintptr) bool { return reap() }) == nil
}

func tableClock() int64 {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &now) // cannot fail for this clock
	return max(1, now.Nano()/(1e9/TicksPerSecond))
}

func processTable() (table []entry) {
	for _, pid := range IDs("/proc") {
		if e, ok := processEntry(pid); ok {
			table = append(table, e)
		}
	}
	return table
}

func processEntry(pid int) (entry, bool) {
	stat := ReadStat(Dir(pid))
	return entry{identity: identity{pid: pid, started: stat.Started}, parent: stat.Parent, session: stat.Session}, stat.State != 0
}

// marks reports whether a process has the tree's marker.
func (t *Tree) marks(pid int) bool {
	read := t.environ
	if read == nil {
		read = ReadEnviron
	}
	return bytes.Contains(read(pid), []byte(t.marker+"\x00"))
}

// ReadEnviron returns the environment that a process began with, or nil if that cannot be read.
func ReadEnviron(pid int) []byte {
	environ, _ := os.ReadFile(Dir(pid) + "/environ")
	return environ
}
