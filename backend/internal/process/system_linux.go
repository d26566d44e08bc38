package process

import (
	"bytes"
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

const (
	ioctlPendingBytes = unix.TIOCINQ
	// ticksPerSecond is the unit of times in /proc, fixed by the kernel's ABI.
	ticksPerSecond = 100
)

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
	return max(1, now.Nano()/(1e9/ticksPerSecond))
}

func processTable() []entry {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer proc.Close()
	names, _ := proc.Readdirnames(-1) // a partial list is better than none
	var table []entry
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			if e, ok := processEntry(pid); ok {
				table = append(table, e)
			}
		}
	}
	return table
}

func processEntry(pid int) (entry, bool) {
	stat, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	if err != nil {
		return entry{}, false
	}
	// Fields are counted from after the name, which may hold spaces and brackets.
	const parentField, sessionField, startField = 1, 3, 19
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) <= startField {
		return entry{}, false
	}
	e := entry{identity: identity{pid: pid}}
	e.parent, _ = strconv.Atoi(string(fields[parentField]))
	e.session, _ = strconv.Atoi(string(fields[sessionField]))
	e.started, _ = strconv.ParseInt(string(fields[startField]), 10, 64)
	return e, true
}

func hasVariable(pid int, variable string) bool {
	environ, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
	return err == nil && bytes.Contains(environ, []byte(variable+"\x00"))
}
