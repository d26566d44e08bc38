package dockerd

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

const xtablesLock = "XTABLES_LOCKFILE=" + runDir + "/xtables.lock"

// network is the engine's. It needs no device and no route to the sandbox's: the
// guest serves sockets that were made in it, and so applies the rules that it applies to all.
type network struct {
	work chan func()
	// proxy is the address of the relay's HTTP proxy in it.
	proxy string
	// redirects is false if the kernel cannot lead containers' connections to the guest.
	redirects bool
	// guest serves the sockets for as long as this is open.
	guest *net.UnixConn
}

func newNetwork() (*network, error) {
	n := &network{work: make(chan func())}
	go func() {
		runtime.LockOSThread() // for good, as it cannot return
		for work := range n.work {
			work()
		}
	}()
	if err := n.do(enterNewNetwork); err != nil {
		return nil, fmt.Errorf("the system gives the engine no network namespace: %w", err)
	}
	guest, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: link.NestedSocket})
	if err != nil {
		return nil, err
	}
	n.guest = guest
	return n, n.do(n.handOver)
}

// do runs work on the thread that is in the network. Sockets that it opens and programs that it starts belong there.
func (n *network) do(work func() error) error {
	done := make(chan error)
	n.work <- func() { done <- work() }
	return <-done
}

func enterNewNetwork() error {
	if err := unix.Unshare(unix.CLONE_NEWNET); err != nil {
		return err
	}
	return raiseLoopback()
}

// raiseLoopback makes all of Outside local.
func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	set := func(name string, request uint, fill func(*unix.Ifreq) error) error {
		device, err := unix.NewIfreq(name)
		if err != nil {
			return err
		}
		if err := fill(device); err != nil {
			return err
		}
		return unix.IoctlIfreq(socket, request, device)
	}
	if err := set("lo", unix.SIOCSIFFLAGS, func(lo *unix.Ifreq) error { lo.SetUint16(unix.IFF_UP); return nil }); err != nil {
		return err
	}
	if err := set("lo:1", unix.SIOCSIFADDR, func(lo *unix.Ifreq) error { return lo.SetInet4Addr(Gateway.AsSlice()) }); err != nil {
		return err
	}
	return set("lo:1", unix.SIOCSIFNETMASK, func(lo *unix.Ifreq) error { return lo.SetInet4Addr(net.CIDRMask(Outside.Bits(), 32)) })
}

// handOver gives the guest the name server's socket, the proxy's, and the one that other connections are led to.
func (n *network) handOver() error {
	names, noNames := net.ListenUDP("udp4", net.UDPAddrFromAddrPort(netip.AddrPortFrom(Gateway, 53)))
	proxy, noProxy := net.ListenTCP("tcp4", &net.TCPAddr{IP: Gateway.AsSlice()})
	direct, noDirect := net.ListenTCP("tcp4", &net.TCPAddr{IP: Gateway.AsSlice()})
	if err := cmp.Or(noNames, noProxy, noDirect); err != nil {
		return err
	}
	n.proxy = proxy.Addr().String()
	err := redirect(direct.Addr().String())
	if n.redirects = err == nil; err != nil {
		fmt.Fprintln(os.Stderr, noRedirect, err)
	}
	var descriptors []int
	for _, socket := range []interface {
		File() (*os.File, error)
		Close() error
	}{names, proxy, direct} {
		defer socket.Close()
		file, err := socket.File()
		if err != nil {
			return err
		}
		defer file.Close()
		descriptors = append(descriptors, int(file.Fd()))
	}
	_, _, err = n.guest.WriteMsgUnix([]byte{0}, unix.UnixRights(descriptors...), nil)
	return err
}

// noRedirect starts a line of the log.
const noRedirect = "the kernel's packet filter cannot be used:"

func redirect(to string) error {
	iptables, err := installed("iptables")
	if err != nil {
		return err
	}
	for _, chain := range []string{"PREROUTING", "OUTPUT"} {
		outside := fmt.Sprintf("%s,%s,%s", StandIns, Sandbox, Computer)
		cmd := exec.Command(iptables, "-t", "nat", "-A", chain, "-p", "tcp", "-d", outside, "-j", "DNAT", "--to-destination", to)
		cmd.Env = []string{xtablesLock}
		if said, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s (%w)", strings.Join(strings.Fields(string(said)), " "), err)
		}
	}
	return nil
}
