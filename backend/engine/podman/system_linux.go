package podman

import (
	"net"
	"os"
	"strconv"
	"strings"

	"github.com/opencontainers/runtime-spec/specs-go"
	"golang.org/x/sys/unix"
)

// stopListener ends the process that listens on a socket. Asking the socket
// cannot hit a stranger, as a pid kept in a file could.
func stopListener(socket string) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return
	}
	defer conn.Close()
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			if peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil && peer.Pid > 1 {
				_ = unix.Kill(int(peer.Pid), unix.SIGTERM)
			}
		})
	}
}

// rlimits asks for no more than the hard limits. Podman's defaults exceed them
// where root lacks CAP_SYS_RESOURCE, and then no container starts.
func rlimits() []specs.POSIXRlimit {
	var limits []specs.POSIXRlimit
	for name, resource := range map[string]int{"nofile": unix.RLIMIT_NOFILE, "nproc": unix.RLIMIT_NPROC} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil {
			most := min(limit.Max, 1<<20)
			if resource == unix.RLIMIT_NPROC {
				most = min(most, pidMax()) // Podman lowers its own limit to that
			}
			limits = append(limits, specs.POSIXRlimit{Type: name, Soft: most, Hard: most})
		}
	}
	return limits
}

func pidMax() uint64 {
	content, _ := os.ReadFile("/proc/sys/kernel/pid_max")
	if most, err := strconv.ParseUint(strings.TrimSpace(string(content)), 10, 64); err == nil {
		return most
	}
	return 1 << 15 // the kernel's default
}
