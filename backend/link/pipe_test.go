package link

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"testing"
	"time"
)

// pipes returns both ends of a Pipe, and the link that carries it.
func pipes(t *testing.T) (near, far *Pipe, session *Session) {
	accepted := make(chan *Pipe)
	session = linked(t, func(stream *Stream, _ Request) error {
		accepted <- stream.Pipe()
		<-t.Context().Done()
		return nil
	})
	return must(session.Open(OpRelay, nil)).Pipe(), <-accepted, session
}

func TestPipeTellsItsEndsApart(t *testing.T) {
	for name, c := range map[string]struct {
		end  func(*Pipe, *Session)
		want error
	}{
		"half-close": {func(p *Pipe, _ *Session) { _ = p.CloseWrite() }, nil},
		"close":      {func(p *Pipe, _ *Session) { p.Close() }, nil},
		"abort":      {func(p *Pipe, _ *Session) { p.Abort() }, ErrReset},
		"lost link":  {func(_ *Pipe, s *Session) { s.Close() }, ErrReset},
		"garbage":    {func(p *Pipe, _ *Session) { must(p.Conn.Write([]byte{9, 0, 0, 0})) }, ErrReset},
	} {
		near, far, session := pipes(t)
		must(near.Write([]byte("ab")))
		must(far.Read(make([]byte, 1)))
		c.end(near, session)
		if got, err := io.ReadAll(far); string(got) != "b" || !errors.Is(err, c.want) {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestPipeLosesNothingToDeadlinesOrNotices(t *testing.T) {
	near, far, _ := pipes(t)
	sent, notices := make([]byte, 3<<20), 0
	must(rand.NewChaCha8([32]byte{}).Read(sent))
	far.Notice = func(text string) { notices += len(text) }
	go func() {
		for rest, size := sent, 1; len(rest) > 0; size *= 3 {
			rest = rest[must(near.Write(rest[:min(size, len(rest))])):]
			near.Tell("x")
		}
		near.Close()
	}()
	var got []byte
	for buffer := make([]byte, 4099); ; {
		_ = far.SetReadDeadline(time.Now().Add(time.Microsecond))
		n, err := far.Read(buffer)
		if got = append(got, buffer[:n]...); errors.Is(err, io.EOF) || errors.Is(err, ErrReset) {
			break
		}
	}
	if !bytes.Equal(got, sent) || notices != 15 {
		t.Errorf("%d of %d bytes, %d notices", len(got), len(sent), notices)
	}
}

func TestSpliceLetsGoOfASilentPeerOnceTheOtherIsGone(t *testing.T) {
	t.Parallel()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	near, far, _ := pipes(t)
	outside, server, ended := must(net.Dial("tcp", listener.Addr().String())), must(listener.Accept()), make(chan struct{})
	defer server.Close()
	go func() {
		Splice(far, outside)
		close(ended)
	}()
	must(near.Write([]byte("last words")))
	near.Close()
	<-ended
	if got, err := io.ReadAll(server); string(got) != "last words" || err != nil {
		t.Errorf("%q, %v", got, err)
	}
}
