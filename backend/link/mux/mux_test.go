package mux

import (
	"io"
	"net"
	"testing"

	"github.com/hashicorp/yamux"
)

// stuck holds a session in the middle of its closing, where yamux's calls spin.
type stuck struct {
	net.Conn
	release chan struct{}
}

func (s stuck) Close() error {
	<-s.release
	return s.Conn.Close()
}

func TestCallsEndBeforeTheSessionHasClosedTheirStreams(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	near, far := net.Pipe()
	release := make(chan struct{})
	defer close(release)
	carrier := Over(stuck{near, release})
	session, err := yamux.Client(carrier, nil)
	check(err)
	peer, err := yamux.Server(far, nil)
	check(err)
	opened, err := session.OpenStream()
	check(err)
	accepted, err := peer.Accept()
	check(err)
	_, err = accepted.Write([]byte("last words"))
	check(err)

	stream, read, written := Stream{opened, carrier}, make(chan string), make(chan error)
	_, err = io.ReadFull(stream, make([]byte, len("last ")))
	check(err)
	go func() {
		_, err := stream.Write(make([]byte, 1<<20)) // more than the window
		written <- err
	}()
	go func() {
		rest, err := io.ReadAll(stream)
		if err != nil {
			t.Error(err)
		}
		read <- string(rest)
	}()
	go session.Close()
	if rest := <-read; rest != "words" {
		t.Errorf("read %q", rest)
	}
	if <-written == nil {
		t.Error("a write that nobody read succeeded")
	}
}
