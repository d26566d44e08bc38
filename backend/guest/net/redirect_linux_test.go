package net

import (
	"bufio"
	"context"
	"errors"
	"net"
	"net/netip"
	"os/exec"
	"strings"
	"testing"
	"time"

	"paddock/backend/link"
)

func TestALookupWaitsForTheNextServiceAndHearsWhyThereIsNoRedirect(t *testing.T) {
	n, services := &Network{redirect: newRedirect()}, 0
	n.ask = func(_ context.Context, _ time.Duration, op link.Op, args any) (*link.Stream, error) {
		near, far := net.Pipe()
		go link.NewStream(far).Serve(func(*link.Stream, link.Request) error {
			if services++; services == 1 {
				n.Greeted()
				return nil // it has gone, with no answer
			}
			return errors.New("the kernel gives no NAT")
		})
		stream := link.NewStream(near)
		return stream, stream.Request(op, args)
	}
	server, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	socket, err := net.DialUDP("udp", nil, server.LocalAddr().(*net.UDPAddr))
	if err != nil {
		t.Fatal(err)
	}
	program := exec.CommandContext(t.Context(), "sleep", "60")
	file, noFile := socket.File()
	program.ExtraFiles = append(program.ExtraFiles, file)
	stderr, noPipe := program.StderrPipe()
	if err := errors.Join(noFile, noPipe, program.Start(), file.Close(), socket.Close()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = program.Wait() })

	go n.requestRedirect()
	go n.Greeted()
	n.standIn("db.example", [2]netip.AddrPort{addrPort(socket.LocalAddr()), addrPort(server.LocalAddr())})
	if line, _ := bufio.NewReader(stderr).ReadString('\n'); !strings.Contains(line, "HTTPS_PROXY") || !strings.Contains(line, "gives no NAT") {
		t.Errorf("the program heard %q", line)
	}
}
