package dockerd

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"paddock/backend/link"
)

const portsSocket = runDir + "/ports.sock"

var loopbacks = []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}

// ports repeats the listeners of the engine's network on the sandbox's localhost, where the guest finds them as it does any.
type ports struct {
	inside *network

	mu   sync.Mutex // guards open
	open map[uint16]*port
}

type port struct {
	listeners []net.Listener
	// proxies counts the docker-proxy programs that hold it. With none, it is a server's that runs with --network host.
	proxies int
}

func publishPorts(inside *network, listening func() []netip.AddrPort) error {
	p := &ports{inside: inside, open: map[uint16]*port{}}
	requests, err := net.Listen("unix", portsSocket)
	if err != nil {
		return err
	}
	go link.Accept(requests, p.hold)
	go func() {
		for range time.Tick(time.Second) {
			var found []netip.AddrPort
			_ = inside.do(func() error { found = listening(); return nil })
			p.follow(found)
		}
	}()
	return nil
}

// hold publishes the port that a proxy names, until that has ended.
func (p *ports) hold(proxy net.Conn) {
	defer proxy.Close()
	line, _ := bufio.NewReader(proxy).ReadString('\n')
	address, err := netip.ParseAddrPort(strings.TrimSpace(line))
	p.mu.Lock()
	if err == nil {
		err = p.publish(address)
	}
	if err != nil {
		p.mu.Unlock()
		fmt.Fprintln(proxy, err)
		return
	}
	held := p.open[address.Port()]
	held.proxies++
	p.mu.Unlock()
	fmt.Fprintln(proxy)
	_, _ = io.Copy(io.Discard, proxy)
	p.mu.Lock()
	defer p.mu.Unlock()
	if held.proxies--; held.proxies == 0 {
		p.withdraw(address.Port())
	}
}

func (p *ports) follow(found []netip.AddrPort) {
	found = slices.DeleteFunc(found, func(address netip.AddrPort) bool { return address.Addr() == Gateway })
	p.mu.Lock()
	defer p.mu.Unlock()
	for number, open := range p.open {
		if open.proxies == 0 && !slices.ContainsFunc(found, func(address netip.AddrPort) bool { return address.Port() == number }) {
			p.withdraw(number)
		}
	}
	for _, address := range found {
		_ = p.publish(address) // the port may be free next time
	}
}

func (p *ports) publish(address netip.AddrPort) error {
	if p.open[address.Port()] != nil {
		return nil
	}
	published := &port{}
	p.announce(address.Port(), true) // before the guest can find it
	for _, loopback := range loopbacks {
		listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(netip.AddrPortFrom(loopback, address.Port())))
		if err != nil && published.listeners == nil {
			p.announce(address.Port(), false)
			return fmt.Errorf("port %d of the sandbox: %w", address.Port(), errors.Unwrap(err))
		} else if err == nil { // IPv6 may be off
			published.listeners = append(published.listeners, listener)
			go link.Accept(listener, func(conn net.Conn) { p.carry(conn, address) })
		}
	}
	p.open[address.Port()] = published
	return nil
}

func (p *ports) withdraw(number uint16) {
	for _, listener := range p.open[number].listeners {
		listener.Close()
	}
	delete(p.open, number)
	p.announce(number, false)
}

// announce tells the guest whose a port is, as it cannot see into the launcher.
func (p *ports) announce(number uint16, published bool) {
	fmt.Fprintln(p.inside.guest, number, published)
}

func (p *ports) carry(conn net.Conn, to netip.AddrPort) {
	addresses := []netip.Addr{to.Addr()}
	if to.Addr().IsUnspecified() {
		addresses = loopbacks
	}
	for _, address := range addresses {
		var server net.Conn
		if p.inside.do(func() (err error) {
			server, err = net.DialTimeout("tcp", netip.AddrPortFrom(address, to.Port()).String(), 5*time.Second)
			return err
		}) == nil {
			link.Splice(conn, server)
			return
		}
	}
	link.Abort(conn)
}

// proxy has the launcher publish a port before docker-proxy takes it, so that
// it answers once `docker run` returns, and one that is taken is an error there.
func proxy(args []string) error {
	program, err := installed("docker-proxy")
	if err == nil && option(args, "-proto") == "tcp" {
		err = askForPort(net.JoinHostPort(option(args, "-host-ip"), option(args, "-host-port")))
	}
	if err == nil {
		err = unix.Exec(program, append([]string{program}, args...), os.Environ())
	}
	const report = 3 // where dockerd waits to hear how it went
	fmt.Fprintf(os.NewFile(report, "report"), "1\n%v", err)
	return err
}

// askForPort leaves its connection open for the program that this process becomes.
func askForPort(address string) error {
	launcher, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	if err := unix.Connect(launcher, &unix.SockaddrUnix{Name: portsSocket}); err != nil {
		return err
	}
	if _, err := unix.Write(launcher, []byte(address+"\n")); err != nil {
		return err
	}
	answer := make([]byte, 512)
	size, err := unix.Read(launcher, answer)
	if err != nil || string(answer[:size]) == "\n" {
		return err
	}
	return errors.New(strings.TrimSpace(string(answer[:size])))
}

// option is the argument after name.
func option(args []string, name string) string {
	if at := slices.Index(args, name); at >= 0 && at+1 < len(args) {
		return args[at+1]
	}
	return ""
}
