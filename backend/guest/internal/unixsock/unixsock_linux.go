// Package unixsock has the Unix sockets through which a container's other processes reach the guest.
package unixsock

import (
	"context"
	"net"
	"os"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

// Listen makes a socket with that mode.
func Listen(path string, mode os.FileMode) (net.Listener, error) {
	_ = os.Remove(path) // left by the container's last run
	listener, err := net.Listen("unix", path)
	if err != nil {
		return nil, err
	}
	return listener, os.Chmod(path, mode)
}

// Call sends one request to the guest at a socket, and waits for its result.
func Call(ctx context.Context, path string, op link.Op, args, result any) error {
	conn, err := net.Dial("unix", path)
	if err != nil {
		return err
	}
	stream := link.NewStream(conn)
	defer stream.Close()
	if err := stream.Request(op, args); err != nil {
		return err
	}
	return stream.Await(ctx, result, nil)
}

// ReceiveDescriptors reads one byte, and returns the descriptors that came with it.
func ReceiveDescriptors(conn *net.UnixConn, most int) (fds []int, err error) {
	control := make([]byte, unix.CmsgSpace(most*4))
	_, size, _, _, err := conn.ReadMsgUnix(make([]byte, 1), control)
	if err != nil {
		return nil, err
	}
	messages, _ := unix.ParseSocketControlMessage(control[:size])
	for _, message := range messages {
		rights, _ := unix.ParseUnixRights(&message)
		fds = append(fds, rights...)
	}
	return fds, nil
}
