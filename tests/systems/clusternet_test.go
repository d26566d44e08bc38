package systems

import (
	"errors"
	"net"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"runtime"

	"golang.org/x/net/dns/dnsmessage"
	"golang.org/x/sys/unix"

	"paddock/tests/rig"
)

// modelHost is the scripted model, to a pod.
const modelHost = "model.test"

// offerHosts is all that pods have of the world: names and addresses for the scripted model, and for npm's and Debian's packages.
func (c cluster) offerHosts() {
	model := rig.StartModel()
	c.t.Cleanup(model.Close)
	npm, debian := c.hostOf("npm config get registry"), c.hostOf("apt-get indextargets --format '$(SITE)' | head -n 1")
	names := netip.MustParseAddr("203.0.113.1") // cluster.sh routes its network to the control plane
	addresses, last := map[string]netip.Addr{}, names
	for _, host := range []struct{ name, port, target string }{
		{modelHost, "80", model.Listener.Addr().String()},
		{npm, "443", npm + ":443"},
		{debian, "80", debian + ":80"},
	} {
		last = last.Next()
		addresses[host.name+"."] = last
		listener, err := inNetwork(c, func() (net.Listener, error) { return net.Listen("tcp", net.JoinHostPort(last.String(), host.port)) })
		must(c.t, err)
		c.t.Cleanup(func() { listener.Close() })
		go rig.Forward(listener, func() (net.Conn, error) { return net.Dial("tcp", host.target) })
	}
	socket, err := inNetwork(c, func() (net.PacketConn, error) { return net.ListenPacket("udp", names.String()+":53") })
	must(c.t, err)
	c.t.Cleanup(func() { socket.Close() })
	go answerNames(socket, addresses)
}

// hostOf is that of the address which a package client prints.
func (c cluster) hostOf(script string) string {
	address, err := url.Parse(output(c.t, exec.Command("sh", "-c", script)))
	must(c.t, err)
	return address.Hostname()
}

// answerNames is a DNS server that knows these names, and asks no other.
func answerNames(socket net.PacketConn, addresses map[string]netip.Addr) {
	for packet := make([]byte, 1500); ; {
		size, from, err := socket.ReadFrom(packet)
		if err != nil {
			return
		}
		var query dnsmessage.Message
		if query.Unpack(packet[:size]) != nil || len(query.Questions) != 1 {
			continue
		}
		question := query.Questions[0]
		reply := dnsmessage.Message{
			Header: dnsmessage.Header{ID: query.ID, Response: true, RecursionAvailable: true}, Questions: query.Questions,
		}
		if address, known := addresses[question.Name.String()]; !known {
			reply.RCode = dnsmessage.RCodeNameError
		} else if question.Type == dnsmessage.TypeA {
			reply.Answers = []dnsmessage.Resource{{
				Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class}, Body: &dnsmessage.AResource{A: address.As4()},
			}}
		}
		if packed, err := reply.Pack(); err == nil {
			_, _ = socket.WriteTo(packed, from) // the asker tries again
		}
	}
}

// inNetwork makes a socket in the control plane's network.
func inNetwork[T any](c cluster, open func() (T, error)) (socket T, err error) {
	runtime.LockOSThread()
	own, err := os.Open("/proc/thread-self/ns/net")
	inner, innerErr := os.Open(c.dir + "/network")
	defer own.Close()
	defer inner.Close()
	if err = errors.Join(err, innerErr); err == nil {
		err = unix.Setns(int(inner.Fd()), unix.CLONE_NEWNET)
	}
	if err == nil {
		socket, err = open()
		if err := unix.Setns(int(own.Fd()), unix.CLONE_NEWNET); err != nil {
			return socket, err // the thread stays locked, and ends with its goroutine
		}
	}
	runtime.UnlockOSThread()
	return socket, err
}
