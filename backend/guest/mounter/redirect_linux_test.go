package mounter

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

// It runs itself in a network that has no device but the loopback, so nothing can leave.
func TestOnlyOutgoingTCPIsLedToTheGuest(t *testing.T) {
	const inside = "PADDOCK_TEST_IN_NAMESPACE"
	if os.Getenv(inside) == "" {
		cmd := exec.Command(os.Args[0], "-test.run", t.Name())
		cmd.Env = append(os.Environ(), inside+"=1")
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNET,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
		}
		if said, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
		return
	}
	up := message{unix.RTM_NEWLINK, unix.NLM_F_ACK, fmt.Appendf(native32(0), "%s%s%[2]s", native32(loopbackDevice), native32(unix.IFF_UP))}
	if err := errors.Join(tellKernel(unix.NETLINK_ROUTE, up), Redirect(), Redirect(), ipv6.redirect()); err != nil {
		t.Fatal(err)
	}
	for _, server := range []struct {
		name string
		port int
	}{{"guest", link.GuestPort}, {"own", 80}} {
		listener, err := net.Listen("tcp", fmt.Sprint(":", server.port))
		if err != nil {
			t.Fatal(err)
		}
		go link.Accept(listener, func(conn net.Conn) { fmt.Fprintln(conn, server.name) })
	}
	for address, want := range map[string]string{
		"192.0.2.1:80": "guest", "192.0.2.1:54321": "guest", "[2001:db8::1]:80": "guest",
		"127.0.0.1:80": "own", "127.0.0.2:80": "own", "0.0.0.0:80": "own", "[::1]:80": "own", "[::2]:80": "own",
	} {
		var got string
		conn, err := net.Dial("tcp", address)
		if err == nil {
			_, err = fmt.Fscan(conn, &got)
		}
		if got != want {
			t.Errorf("%s reached %q: %v", address, got, err)
		}
	}
	for _, address := range []string{"192.0.2.1:53", "[2001:db8::1]:53"} {
		if _, err := net.Dial("udp", address); !errors.Is(err, unix.ENETUNREACH) {
			t.Errorf("UDP to %s: %v", address, err)
		}
	}
}
