package net

import (
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// lastNotice is the last line and who got it, so that a program that retries hears it once.
var lastNotice struct {
	sync.Mutex
	pid, text string
	clients   clients
}

// clients knows which process made a connection. One scan serves a whole burst, since it takes tens of milliseconds.
type clients struct {
	scanned time.Time
	pids    map[[2]netip.AddrPort]string // by the connection's two ends, its own first
}

func (c *clients) find(ends [2]netip.AddrPort) string {
	if _, known := c.pids[ends]; !known || time.Since(c.scanned) > time.Second {
		sockets, owners := allSockets(), socketOwners()
		c.scanned, c.pids = time.Now(), map[[2]netip.AddrPort]string{}
		for _, s := range sockets {
			c.pids[[2]netip.AddrPort{s.local, s.remote}] = owners[s.inode]
		}
	}
	return c.pids[ends]
}

func addrPort(address net.Addr) netip.AddrPort {
	parsed, _ := netip.ParseAddrPort(address.String())
	return parsed
}

// notify writes a line to the standard error of the program behind a connection.
// Most clients hide a proxy's reason, and a database client has no way to get one.
func notify(conn net.Conn, text string) {
	if _, isTCP := conn.(*net.TCPConn); isTCP {
		notifyOwner([2]netip.AddrPort{addrPort(conn.RemoteAddr()), dialled(conn)}, text)
	}
}

// notifyOwner does so for the socket with those ends, its own first.
func notifyOwner(ends [2]netip.AddrPort, text string) {
	lastNotice.Lock()
	defer lastNotice.Unlock()
	pid := lastNotice.clients.find(ends)
	if pid == "" || lastNotice.pid == pid && lastNotice.text == text {
		return
	}
	lastNotice.pid, lastNotice.text = pid, text
	fd, err := unix.Open("/proc/"+pid+"/fd/2", unix.O_WRONLY|unix.O_APPEND|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(fd)
	if takesLines(fd, pid) {
		_, _ = unix.Write(fd, []byte(text+"\n"))
	}
}

// takesLines is false for a terminal that a program draws on, and for a file of data that happens to be descriptor 2.
func takesLines(fd int, pid string) bool {
	if terminal, err := unix.IoctlGetTermios(fd, unix.TCGETS); err == nil {
		return terminal.Lflag&unix.ICANON != 0
	}
	info, _ := os.ReadFile("/proc/" + pid + "/fdinfo/2")
	_, rest, _ := strings.Cut(string(info), "flags:\t")
	octal, _, _ := strings.Cut(rest, "\n")
	flags, err := strconv.ParseUint(octal, 8, 32)
	return err == nil && flags&unix.O_ACCMODE == unix.O_WRONLY
}
