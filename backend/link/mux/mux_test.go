package mux

import (
	"errors"
	"io"
	"net"
	"testing"
	"time"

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

// slowNews keeps the end of its carrier from yamux for a while.
type slowNews struct {
	*Carrier
	release chan struct{}
}

func (s slowNews) Read(data []byte) (int, error) {
	n, err := s.Carrier.Read(data)
	if err != nil {
		<-s.release
	}
	return n, err
}

func TestNoCallIsLeftInYamuxWhenItHearsOfTheEnd(t *testing.T) {
	near, far := net.Pipe()
	carrier, release := Over(near), make(chan struct{})
	awaitCalls := func(want int) {
		t.Helper()
		for began := time.Now(); ; time.Sleep(time.Millisecond) {
			carrier.mu.Lock()
			waiting := len(carrier.calls)
			carrier.mu.Unlock()
			if waiting == want {
				return
			} else if time.Since(began) > time.Minute {
				t.Fatalf("%d calls wait in yamux, want %d", waiting, want)
			}
		}
	}
	go func() { _, _ = io.Copy(io.Discard, far) }()
	config := yamux.DefaultConfig()
	config.EnableKeepAlive, config.ConnectionWriteTimeout = false, time.Hour
	session, _ := yamux.Client(slowNews{carrier, release}, config)
	opened, err := session.OpenStream()
	if err != nil {
		t.Fatal(err)
	}
	foundEnded := make(chan bool, 1)
	go func() {
		_, err := Stream{opened, carrier}.Read(make([]byte, 1))
		foundEnded <- errors.Is(err, io.EOF) && session.IsClosed()
	}()
	awaitCalls(1)
	far.Close()
	awaitCalls(0)
	if close(release); !<-foundEnded {
		t.Error("the read returned before the session had ended")
	}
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
