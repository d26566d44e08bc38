package guest

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"paddock/backend/guest/internal/unixsock"
	"paddock/backend/link"
)

// The most that Linux gives by default. With it the engine seldom waits for the guest.
const pipeSize = 1 << 20

// Bridge hands its standard input and output to the guest, and stays until the
// guest is done with them. The service runs it with the engine's exec, for each link but the first.
func Bridge() error {
	reserveThreads(2)
	socket, err := dialGuest()
	if err != nil {
		return err
	}
	_, _ = unix.FcntlInt(0, unix.F_SETPIPE_SZ, pipeSize) // it may be no pipe, or the user's quota spent
	offerToGuest()
	if err := unix.Sendmsg(socket, []byte{0}, unix.UnixRights(0, 1), nil, 0); err != nil {
		return err
	}
	// containerd ends the input along with the standard error. Unread in the guest's socket, that outlasts a kill of this process.
	_ = unix.Sendmsg(socket, []byte{0}, unix.UnixRights(2), nil, unix.MSG_NOSIGNAL) // the guest may be done already
	for {
		if _, err := unix.Read(socket, make([]byte, 1)); !errors.Is(err, unix.EINTR) {
			return nil // the guest has closed its end, which reads as a reset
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

// streams are a standard input and output that carry a link.
type streams struct {
	in, out *os.File
	// ended tells the service that they are closed.
	ended func()
}

// adoptStreams takes over two descriptors.
func adoptStreams(fds []int) (adopted streams, err error) {
	var files []*os.File
	for _, fd := range fds {
		err = errors.Join(err, unix.SetNonblock(fd, true)) // so that Close ends a read
		files = append(files, os.NewFile(uintptr(fd), "link"))
	}
	if err != nil || len(files) != 2 {
		return adopted, errors.New("those are no streams") // the collector closes the files
	}
	return streams{in: files[0], out: files[1]}, nil
}

func (s streams) Read(buffer []byte) (int, error) { return s.in.Read(buffer) }
func (s streams) Write(data []byte) (int, error)  { return s.out.Write(data) }

func (s streams) Close() error {
	defer s.ended()
	return errors.Join(s.in.Close(), s.out.Close())
}

// adoptBridge takes over what a bridge hands in.
func adoptBridge(conn net.Conn) (io.ReadWriteCloser, error) {
	fds, err := unixsock.ReceiveDescriptors(conn.(*net.UnixConn), 2)
	if err != nil {
		return nil, err
	}
	adopted, err := adoptStreams(fds)
	if err != nil {
		return nil, err
	}
	release := holdBridge(conn.(*net.UnixConn))
	adopted.ended = func() {
		conn.Close()
		release()
	}
	return adopted, nil
}

// adoptStdio takes over the guest's own standard input and output, which carry the link of the service that has started it.
// The null device takes their place, so that no child gets them.
func adoptStdio() (io.ReadWriteCloser, error) {
	_, _ = unix.FcntlInt(0, unix.F_SETPIPE_SZ, pipeSize) // it may be no pipe, or the user's quota spent
	null, err := unix.Open(os.DevNull, unix.O_RDWR|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(null)
	var fds []int
	for standard := range 2 {
		fd, err := unix.FcntlInt(uintptr(standard), unix.F_DUPFD_CLOEXEC, 3)
		if err != nil {
			return nil, err
		}
		if err := unix.Dup3(null, standard, 0); err != nil {
			return nil, err
		}
		fds = append(fds, fd)
	}
	adopted, err := adoptStreams(fds)
	// Not through os.Stderr, which ends the program if nobody reads.
	adopted.ended = func() { _, _ = unix.Write(2, []byte(link.HangUp)) }
	return adopted, err
}

// offerToGuest meets the kernel's conditions for holdBridge.
func offerToGuest() {
	_ = syscall.Setresgid(guestID, guestID, guestID)
	_ = syscall.Setresuid(guestID, guestID, guestID)
	_ = unix.Prctl(unix.PR_SET_DUMPABLE, 1, 0, 0, 0)
	_ = unix.Prctl(unix.PR_SET_PTRACER, 1, 0, 0, 0) // only Yama knows it
}

// holdBridge keeps the link open if root kills the bridge, as `sudo kill -9 -1` does. The engine closes an exec's streams when
// its process ends, but it learns of a traced process's end only once the tracer has waited for it, which release does.
// Where tracing is forbidden, such a kill costs the link, and the service makes a new one.
func holdBridge(conn *net.UnixConn) (release func()) {
	pid := 0
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			if peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
				pid = int(peer.Pid)
			}
		})
	}
	if pid <= 0 || unix.PtraceSeize(pid) != nil {
		return func() {}
	}
	return sync.OnceFunc(func() {
		_ = unix.Kill(pid, unix.SIGKILL) // any other signal may have left it waiting for its tracer
		go func() {
			for status := unix.WaitStatus(0); ; {
				if _, err := unix.Wait4(pid, &status, unix.WALL, nil); !errors.Is(err, unix.EINTR) && (err != nil || !status.Stopped()) {
					return
				}
			}
		}()
	})
}
