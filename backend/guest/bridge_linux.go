package guest

import (
	"fmt"
	"io"
	"os"
	"syscall"
	"time"
)

// Bridge joins its standard input and output to the guest's socket. The
// service runs it with the engine's exec.
func Bridge() error {
	reserveThreads(4)
	socket, err := dialGuest()
	if err != nil {
		return err
	}
	stepAside()
	ended := make(chan error, 2)
	copyAll := func(to io.Writer, from io.Reader) {
		// The wrappers keep io.Copy to one plain read and write for each message.
		_, err := io.CopyBuffer(struct{ io.Writer }{to}, struct{ io.Reader }{from}, make([]byte, 128<<10))
		ended <- err
	}
	go copyAll(socket, os.Stdin)
	go copyAll(os.Stdout, socket)
	return <-ended
}

// dialGuest waits for the guest to listen. The socket blocks, which wakes one
// thread for each message where Go's poller would wake several.
func dialGuest() (*os.File, error) {
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(2 * time.Millisecond) {
		err := syscall.Connect(fd, &syscall.SockaddrUnix{Name: linkSocket})
		if err == nil {
			return os.NewFile(uintptr(fd), linkSocket), nil
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("the guest does not listen: %w", err)
		}
	}
}
