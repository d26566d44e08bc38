package guest

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"paddock/backend/guest/internal/unixsock"
)

// The most that Linux gives by default. With it the engine seldom waits for the guest.
const pipeSize = 1 << 20

// Bridge hands its standard input and output to the guest, and stays until the
// guest is done with them. The service runs it with the engine's exec.
func Bridge() error {
	reserveThreads(2)
	socket, err := dialGuest()
	if err != nil {
		return err
	}
	_, _ = unix.FcntlInt(0, unix.F_SETPIPE_SZ, pipeSize) // it may be no pipe, or the user's quota spent
	leaveAgentsReach()
	if err := unix.Sendmsg(socket, []byte{0}, unix.UnixRights(0, 1), nil, 0); err != nil {
		return err
	}
	for {
		if _, err := unix.Read(socket, make([]byte, 1)); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// dialGuest waits for the guest to listen. Plain system calls keep the bridge small.
func dialGuest() (int, error) {
	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	for deadline := time.Now().Add(20 * time.Second); err == nil; time.Sleep(2 * time.Millisecond) {
		refusal := unix.Connect(socket, &unix.SockaddrUnix{Name: linkSocket})
		if refusal == nil {
			break
		}
		if time.Now().After(deadline) {
			err = fmt.Errorf("the guest does not listen: %w", refusal)
		}
	}
	return socket, err
}

// bridged is the standard input and output of a bridge.
type bridged struct {
	in, out *os.File
	bridge  net.Conn
}

// adoptBridge takes over what a bridge hands in.
func adoptBridge(conn net.Conn) (io.ReadWriteCloser, error) {
	fds, err := unixsock.ReceiveDescriptors(conn.(*net.UnixConn), 2)
	if err != nil {
		return nil, err
	}
	var files []*os.File
	for _, fd := range fds {
		err = errors.Join(err, unix.SetNonblock(fd, true)) // so that Close ends a read
		files = append(files, os.NewFile(uintptr(fd), "bridge"))
	}
	if err != nil || len(files) != 2 {
		return nil, errors.New("that is no bridge") // the collector closes the files
	}
	return bridged{files[0], files[1], conn}, nil
}

func (b bridged) Read(buffer []byte) (int, error) { return b.in.Read(buffer) }
func (b bridged) Write(data []byte) (int, error)  { return b.out.Write(data) }
func (b bridged) Close() error                    { return errors.Join(b.in.Close(), b.out.Close(), b.bridge.Close()) }
