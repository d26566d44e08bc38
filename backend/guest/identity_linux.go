package guest

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"paddock/backend/internal/process"
)

// guestID is the real uid and gid of the guest, and every id of its bridge. The kernel then lets the one trace the other,
// and `pkill -U` of the agent's uid finds neither.
const guestID = 65533

// takeGuestID leaves the effective ids as they are.
func takeGuestID() error {
	return errors.Join(syscall.Setresgid(guestID, -1, guestID), syscall.Setresuid(guestID, -1, guestID))
}

// actFor makes the agent's uid the guest's effective one, so that tools touch
// files exactly as the agent would, and returns the Runner for its processes.
func actFor(uid, gid int) (*process.Runner, error) {
	if _, _, errno := syscall.AllThreadsSyscall(unix.SYS_PRCTL, unix.PR_SET_KEEPCAPS, 1, 0); errno != 0 {
		return nil, fmt.Errorf("keeping capabilities: %w", errno)
	}
	if err := syscall.Setgroups(nil); err != nil {
		return nil, fmt.Errorf("leaving groups: %w", err)
	}
	if err := syscall.Setresgid(guestID, gid, guestID); err != nil {
		return nil, fmt.Errorf("taking gid %d: %w", gid, err)
	}
	if err := syscall.Setresuid(guestID, uid, guestID); err != nil {
		return nil, fmt.Errorf("taking uid %d: %w", uid, err)
	}
	usual := uint32(everyCapability)
	if uid != 0 {
		usual = processCapabilities
	}
	if errno := setEffective(syscall.AllThreadsSyscall, usual); errno != 0 {
		return nil, fmt.Errorf("raising capabilities: %w", errno)
	}
	return &process.Runner{
		Credential: &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)},
		Environ:    func(pid int) []byte { return environAsOwner(pid, usual) },
		Started:    raiseOOMScore,
	}, nil
}

const (
	everyCapability = 1<<32 - 1
	// processCapabilities start and signal other users' processes, and give no right to a file.
	processCapabilities = 1<<unix.CAP_SETUID | 1<<unix.CAP_SETGID | 1<<unix.CAP_KILL
)

// setEffective puts in effect those of the wanted capabilities that the guest has, and no others.
func setEffective(call func(trap, a1, a2, a3 uintptr) (uintptr, uintptr, syscall.Errno), wanted uint32) syscall.Errno {
	header := &unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	sets := new([2]unix.CapUserData)
	var pins runtime.Pinner
	pins.Pin(header)
	pins.Pin(sets)
	defer pins.Unpin()
	_ = unix.Capget(header, &sets[0]) // it cannot fail for the caller's own
	sets[0].Effective, sets[1].Effective = sets[0].Permitted&wanted, 0
	_, _, errno := call(unix.SYS_CAPSET, uintptr(unsafe.Pointer(header)), uintptr(unsafe.Pointer(sets)), 0)
	return errno
}

// environAsOwner also reads the environment of what sudo started, by which a daemon is known to be a command's.
// The kernel shows it to a reader with the same ids and no fewer capabilities.
func environAsOwner(pid int, usual uint32) []byte {
	var owner unix.Stat_t
	if environ := process.ReadEnviron(pid); environ != nil || unix.Stat(process.Dir(pid), &owner) != nil {
		return environ
	}
	runtime.LockOSThread() // the calls below change this thread alone
	defer runtime.UnlockOSThread()
	uid, _ := unix.SetfsuidRetUid(int(owner.Uid))
	gid, _ := unix.SetfsgidRetGid(int(owner.Gid))
	_ = setEffective(syscall.RawSyscall, everyCapability)
	environ := process.ReadEnviron(pid)
	if errors.Join(unix.Setfsuid(uid), unix.Setfsgid(gid)) != nil || setEffective(syscall.RawSyscall, usual) != 0 {
		panic("the guest cannot return to the agent's rights")
	}
	return environ
}

// raiseOOMScore makes the kernel pick a process before the guest when memory runs out.
func raiseOOMScore(pid int) {
	_ = os.WriteFile("/proc/"+strconv.Itoa(pid)+"/oom_score_adj", []byte("900"), 0)
}
