package shim

import (
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"paddock/backend/internal/process"
)

// rewriteDaemon lets `service NAME stop` find a daemon that runs as another user. start-stop-daemon compares --exec with
// /proc/PID/exe, which root may not read without CAP_SYS_PTRACE, and then reports success as if nothing ran. With that right
// root could take over the engine's own process during an exec. So the comparison is made here, and --user takes its place.
func rewriteDaemon(args []string, owner func(pidFile, program string) (uid int, found bool)) []string {
	pidFile, _, _ := option(args, "--pidfile", "-p")
	program, from, to := option(args, "--exec", "-x")
	if pidFile == "" || program == "" {
		return args
	}
	uid, found := owner(pidFile, program)
	if !found {
		return args
	}
	// First, so that the caller's own --user or --startas wins.
	return slices.Concat([]string{"--user", strconv.Itoa(uid), "--startas", program}, args[:from], args[to:])
}

// option returns an option's value, and the range of arguments that it takes.
func option(args []string, long, short string) (value string, from, to int) {
	for i, arg := range args {
		if value, joined := strings.CutPrefix(arg, long+"="); joined {
			return value, i, i + 1
		}
		if arg == "--" {
			break
		}
		if (arg == long || arg == short) && i+1 < len(args) {
			return args[i+1], i, i + 2
		}
	}
	return "", 0, 0
}

// hiddenOwner returns the user of the process in pidFile, if it runs program and only that user can see so.
func hiddenOwner(pidFile, program string) (uid int, found bool) {
	text, _ := os.ReadFile(pidFile) // with none, nothing runs
	pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	var owner unix.Stat_t
	exe := process.Dir(pid) + "/exe"
	if _, err := os.Readlink(exe); !os.IsPermission(err) || unix.Stat(process.Dir(pid), &owner) != nil {
		return 0, false
	}
	runtime.LockOSThread() // the calls below change this thread alone
	defer runtime.UnlockOSThread()
	ownGID, _ := unix.SetfsgidRetGid(int(owner.Gid))
	ownUID, _ := unix.SetfsuidRetUid(int(owner.Uid))
	running, _ := os.Readlink(exe)
	_, _ = unix.Setfsuid(ownUID), unix.Setfsgid(ownGID) // they cannot fail

	// By path, since an upgrade may have replaced the file.
	actual, _ := os.Stat(strings.TrimSuffix(running, " (deleted)"))
	wanted, _ := os.Stat(program)
	return int(owner.Uid), os.SameFile(actual, wanted)
}
