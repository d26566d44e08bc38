package guest

import (
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// told is the last line and who got it, so that a program that retries hears it once.
var told struct {
	sync.Mutex
	pid, text string
}

// tell writes a line to the standard error of the program behind a connection.
// Most clients hide a proxy's reason, and a database client has no way to get one.
func tell(conn net.Conn, text string) {
	remote, isTCP := conn.RemoteAddr().(*net.TCPAddr)
	if !isTCP {
		return
	}
	told.Lock()
	defer told.Unlock()
	from := netip.AddrPortFrom(remote.AddrPort().Addr().Unmap(), remote.AddrPort().Port())
	sockets := allSockets()
	at := slices.IndexFunc(sockets, func(s socket) bool { return s.local == from && s.remote.String() == conn.LocalAddr().String() })
	if at < 0 {
		return
	}
	pid := socketOwners()[sockets[at].inode]
	if pid == "" || told.pid == pid && told.text == text {
		return
	}
	told.pid, told.text = pid, text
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
