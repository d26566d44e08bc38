package guest

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"paddock/backend/internal/process"
)

// guestUID is the real and saved uid of the guest and its bridge. The container
// lacks CAP_KILL, so no process of the agent's, root's included, can signal them.
const guestUID = 65533

// leaveAgentsReach takes the bridge out of the agent's reach.
func leaveAgentsReach() { _ = syscall.Setresuid(guestUID, guestUID, guestUID) }

// actFor makes the agent's uid the guest's effective one, so that tools touch
// files exactly as the agent would, and returns the Runner for its processes.
func actFor(uid, gid int) (*process.Runner, error) {
	if _, _, errno := syscall.AllThreadsSyscall(unix.SYS_PRCTL, unix.PR_SET_KEEPCAPS, 1, 0); errno != 0 {
		return nil, fmt.Errorf("keeping capabilities: %w", errno)
	}
	if err := syscall.Setgroups(nil); err != nil {
		return nil, fmt.Errorf("leaving groups: %w", err)
	}
	if err := syscall.Setresgid(gid, gid, gid); err != nil {
		return nil, fmt.Errorf("taking gid %d: %w", gid, err)
	}
	if err := syscall.Setresuid(guestUID, uid, guestUID); err != nil {
		return nil, fmt.Errorf("taking uid %d: %w", uid, err)
	}
	if uid != 0 {
		if errno := raiseSetID(syscall.AllThreadsSyscall); errno != 0 {
			return nil, fmt.Errorf("raising capabilities: %w", errno)
		}
	}
	return &process.Runner{
		Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)},
		Signal:     func(pid int, sig syscall.Signal) error { return signalAsEither(uid, pid, sig) },
		Started:    raiseOOMScore,
	}, nil
}

// raiseSetID leaves in effect only the capabilities that starting a process as another user needs.
func raiseSetID(call func(trap, a1, a2, a3 uintptr) (uintptr, uintptr, syscall.Errno)) syscall.Errno {
	header := &unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	sets := new([2]unix.CapUserData)
	var pins runtime.Pinner
	pins.Pin(header)
	pins.Pin(sets)
	defer pins.Unpin()
	sets[0].Permitted = 1<<unix.CAP_SETUID | 1<<unix.CAP_SETGID
	sets[0].Effective = sets[0].Permitted
	_, _, errno := call(unix.SYS_CAPSET, uintptr(unsafe.Pointer(header)), uintptr(unsafe.Pointer(sets)), 0)
	return errno
}

// signalAsEither signals as the agent and then as root, which reaches what sudo started.
func signalAsEither(uid, pid int, sig syscall.Signal) error {
	err := syscall.Kill(pid, sig)
	if uid == 0 || (pid > 0 && err != syscall.EPERM) {
		return err
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	const unchanged = ^uintptr(0)
	// The raw call changes this thread alone.
	if _, _, errno := syscall.RawSyscall(unix.SYS_SETRESUID, unchanged, 0, unchanged); errno != 0 {
		return err
	}
	if syscall.Kill(pid, sig) == nil {
		err = nil
	}
	_, _, errno := syscall.RawSyscall(unix.SYS_SETRESUID, unchanged, uintptr(uid), unchanged)
	if errno != 0 || raiseSetID(syscall.RawSyscall) != 0 {
		panic("the guest cannot return to the agent's uid")
	}
	return err
}

// raiseOOMScore makes the kernel pick a process before the guest when memory runs out.
func raiseOOMScore(pid int) {
	_ = os.WriteFile("/proc/"+strconv.Itoa(pid)+"/oom_score_adj", []byte("900"), 0)
}
