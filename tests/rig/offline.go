package rig

import (
	"io"
	"net"
	"os/exec"
	"runtime"

	"golang.org/x/sys/unix"
)

// runOffline runs cmd in a network of its own, since a dockerd that is told to
// have no bridge deletes the one of the computer's real Docker.
func runOffline(cmd *exec.Cmd, reachable []string, started chan<- error) {
	runtime.LockOSThread() // for good: the thread ends with this goroutine
	err := unix.Unshare(unix.CLONE_NEWNET)
	if err == nil {
		err = raiseLoopback()
	}
	for _, address := range reachable {
		var listener net.Listener
		if err == nil {
			listener, err = net.Listen("tcp", address)
		}
		if err == nil {
			defer listener.Close()
			// Forward runs on other threads, and so dials the computer's own loopback.
			go Forward(listener, func() (net.Conn, error) { return net.Dial("tcp", address) })
		}
	}
	if err == nil {
		err = cmd.Start()
	}
	if started <- err; err == nil {
		_ = cmd.Wait() // its log says why it ended
	}
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, _ := unix.NewIfreq("lo") // the name fits
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// Forward joins each connection of the listener to one that dial makes, until the listener is closed.
func Forward(listener net.Listener, dial func() (net.Conn, error)) {
	for {
		inner, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer inner.Close()
			if outer, err := dial(); err == nil {
				go func() {
					defer outer.Close()
					_, _ = io.Copy(outer, inner)
				}()
				_, _ = io.Copy(inner, outer)
			}
		}()
	}
}
