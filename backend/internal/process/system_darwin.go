package process

import (
	"bytes"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// ioctlPendingBytes is FIONREAD, which x/sys does not define.
const ioctlPendingBytes = 0x4004667f

// exitWatch leaves the waiting to a thread, as no cap counts threads here.
type exitWatch struct{}

func watchExit(*syscall.SysProcAttr) *exitWatch { return nil }

func (*exitWatch) poll(func() bool) bool { return false }

func tableClock() int64 { return time.Now().UnixNano() }

func processTable() []entry {
	processes, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err != nil {
		return nil
	}
	table := make([]entry, 0, len(processes))
	for i := range processes {
		if processes[i].Proc.P_pid > 0 {
			table = append(table, entryOf(&processes[i]))
		}
	}
	return table
}

func processEntry(pid int) (entry, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return entry{}, false
	}
	return entryOf(info), true
}

func entryOf(info *unix.KinfoProc) entry {
	pid := int(info.Proc.P_pid)
	session, _ := unix.Getsid(pid) // -1, which matches nothing, if it has ended
	return entry{
		identity: identity{pid: pid, started: info.Proc.P_starttime.Nano()},
		parent:   int(info.Eproc.Ppid),
		session:  session,
	}
}

func (t *Tree) marks(pid int) bool {
	argsAndEnv, err := unix.SysctlRaw("kern.procargs2", pid)
	return err == nil && bytes.Contains(argsAndEnv, []byte("\x00"+t.marker+"\x00"))
}
