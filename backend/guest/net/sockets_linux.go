package net

import (
	"encoding/binary"
	"encoding/hex"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"paddock/backend/internal/process"
)

// socket is a socket of the container's. Only one of TCP can be listening.
type socket struct {
	local, remote netip.AddrPort
	listening     bool
	inode, uid    string
}

const tcpListen = 10 // the kernel's number for that state

// listeningSockets asks the kernel for listeners alone, where it can: reading
// /proc walks a table of the whole computer's connections.
func listeningSockets() []socket {
	v4, err4 := sockDiag(unix.AF_INET)
	v6, err6 := sockDiag(unix.AF_INET6)
	if err4 != nil || err6 != nil {
		return slices.DeleteFunc(allSockets(), func(s socket) bool { return !s.listening })
	}
	return append(v4, v6...)
}

// ThreadListeners lists the TCP listeners in the calling thread's network.
func ThreadListeners() (addresses []netip.AddrPort) {
	// Not listeningSockets, which may fall back on another thread's network.
	v4, _ := sockDiag(unix.AF_INET)
	v6, _ := sockDiag(unix.AF_INET6)
	for _, listener := range append(v4, v6...) {
		addresses = append(addresses, listener.local)
	}
	return addresses
}

// sockDiag lists listeners by sock_diag(7).
func sockDiag(family byte) (sockets []socket, err error) {
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_RAW|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	const requestSize, replySize = 56, 72 // of inet_diag_req_v2 and inet_diag_msg
	order, request := binary.NativeEndian, make([]byte, unix.SizeofNlMsghdr+requestSize)
	order.PutUint32(request, uint32(len(request)))
	order.PutUint16(request[4:], unix.SOCK_DIAG_BY_FAMILY)
	order.PutUint16(request[6:], unix.NLM_F_REQUEST|unix.NLM_F_DUMP)
	request[16], request[17] = family, unix.IPPROTO_TCP
	order.PutUint32(request[20:], 1<<tcpListen)
	if _, err := unix.Write(fd, request); err != nil {
		return nil, err
	}
	for buffer := make([]byte, 8<<10); ; {
		size, err := unix.Read(fd, buffer)
		if err != nil {
			return nil, err
		}
		messages, err := syscall.ParseNetlinkMessage(buffer[:size])
		if err != nil {
			return nil, err
		}
		for _, message := range messages {
			data := message.Data
			switch {
			case message.Header.Type == unix.NLMSG_DONE && (len(data) < 4 || order.Uint32(data) == 0):
				return sockets, nil
			case message.Header.Type != unix.SOCK_DIAG_BY_FAMILY || len(data) < replySize:
				return nil, unix.ENOSYS
			}
			address := netip.AddrFrom16([16]byte(data[8:24])).Unmap()
			if family == unix.AF_INET {
				address = netip.AddrFrom4([4]byte(data[8:12]))
			}
			sockets = append(sockets, socket{
				local: netip.AddrPortFrom(address, binary.BigEndian.Uint16(data[4:])), listening: true,
				inode: strconv.FormatUint(uint64(order.Uint32(data[68:])), 10),
				uid:   strconv.FormatUint(uint64(order.Uint32(data[64:])), 10),
			})
		}
	}
}

func allSockets() (sockets []socket) {
	for _, path := range []string{"/proc/net/tcp", "/proc/net/tcp6", "/proc/net/udp"} {
		table, _ := os.ReadFile(path)
		for line := range strings.Lines(string(table)) {
			if fields := strings.Fields(line); len(fields) > 9 && fields[0] != "sl" {
				sockets = append(sockets, socket{
					local: procAddress(fields[1]), remote: procAddress(fields[2]), listening: fields[3] == "0A", inode: fields[9], uid: fields[7],
				})
			}
		}
	}
	return sockets
}

// procAddress reads ADDRESS:PORT in hex, where each 32 bits of the address are in the machine's order.
func procAddress(text string) netip.AddrPort {
	host, port, _ := strings.Cut(text, ":")
	raw, _ := hex.DecodeString(host)
	for at := 0; at+4 <= len(raw); at += 4 {
		binary.NativeEndian.PutUint32(raw[at:], binary.BigEndian.Uint32(raw[at:]))
	}
	address, _ := netip.AddrFromSlice(raw)
	number, _ := strconv.ParseUint(port, 16, 16)
	return netip.AddrPortFrom(address.Unmap(), uint16(number))
}

func processes() (pids []string) {
	for _, pid := range process.IDs("/proc") {
		pids = append(pids, strconv.Itoa(pid))
	}
	return pids
}

// socketOwners maps inodes to a process that has the socket open. Those of other users are missing.
func socketOwners() map[string]string {
	owners := map[string]string{}
	for _, pid := range processes() {
		entries, _ := os.ReadDir("/proc/" + pid + "/fd")
		for _, entry := range entries {
			target, _ := os.Readlink("/proc/" + pid + "/fd/" + entry.Name())
			if inode, isSocket := strings.CutPrefix(strings.TrimSuffix(target, "]"), "socket:["); isSocket {
				owners[inode] = pid
			}
		}
	}
	return owners
}
