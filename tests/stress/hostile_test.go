package stress

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"paddock/backend/api"
	"paddock/backend/link"
)

// TestHostileGuests puts scripts in the place of real guests. With host isolation a guest is behind a socket, so it needs no engine.
func TestHostileGuests(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.createOnHost("healthy")
	s.expectHealthy()
	before := s.resources()
	for name, misbehave := range map[string]func(site){"garbage": garbage, "pings": pings, "flood": flood} {
		s.run(name, misbehave)
	}
	s.expectNoLeak(before)
}

// createOnHost returns the socket of the new sandbox's guest.
func (s site) createOnHost(name string) (socket string) {
	sockets := filepath.Join(s.Home().Runtime, "*.sock")
	others, _ := filepath.Glob(sockets)
	_, err := s.service.Create(s.soon(), api.CreateSandbox{Name: name, Isolation: api.Host, Approval: api.Allowlist, Allow: []string{"true"}})
	s.check(err)
	all, _ := filepath.Glob(sockets)
	return slices.DeleteFunc(all, func(path string) bool { return slices.Contains(others, path) })[0]
}

// expectHealthy takes the healthy sandbox through a card, its answer and the command's output.
func (s site) expectHealthy() {
	s.Helper()
	var result api.ExecResult
	ran := make(chan error, 1)
	go func() {
		ran <- s.service.Tool(s.soon(), "healthy", "exec", api.ExecArgs{Command: "echo fine"}, &result)
	}()
	var card api.Approval
	s.await("the healthy sandbox's card", func(state api.State) bool {
		for _, card = range state.Approvals {
			if card.Sandbox == "healthy" {
				return true
			}
		}
		return false
	})
	_, err := s.service.Answer(s.soon(), card.ID, api.Answer{Verdict: api.Allow})
	s.check(err)
	if s.check(<-ran); result.Stdout != "fine\n" {
		s.Errorf("the healthy sandbox gave %+v", result)
	}
}

// impostor is a link to the service from a scripted guest. Writing to conn goes past the multiplexer.
type impostor struct {
	*link.Session
	conn net.Conn
}

// takeOver makes a sandbox and answers in its guest's place. It gives each link once the service has greeted it.
func (s site) takeOver(name string) <-chan impostor {
	socket, links := s.createOnHost(name), make(chan impostor, 100)
	conn, err := net.Dial("unix", socket)
	s.check(err)
	original, err := link.ServiceEnd(conn)
	s.check(err)
	listener, err := net.Listen("unix", socket+".new")
	s.check(err)
	s.check(os.Rename(socket+".new", socket))
	s.Cleanup(func() {
		listener.Close()
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		_ = original.Call(ctx, link.OpShutdown, nil, nil) // it may end before its answer is out
		original.Close()
		s.check(s.service.Remove(ctx, name, false))
	})
	go link.Accept(listener, func(conn net.Conn) {
		session, _ := link.GuestEnd(conn) // only a wrong configuration fails
		session.Serve(func(stream *link.Stream, request link.Request) error {
			if request.Op == link.OpHello {
				_ = stream.Reply(link.Welcome{Version: link.Version})
				<-stream.UntilPeerLeaves(context.Background()).Done()
				links <- impostor{session, conn}
			}
			return nil
		})
	})
	// A guest that is greeted anew drops its earlier link, so the service dials again.
	s.check(original.Call(s.soon(), link.OpHello, link.Hello{}, nil))
	return links
}

// garbage breaks every link that it is given. The service must not spend itself on making new ones.
func garbage(s site) {
	links := s.takeOver("garbage")
	go func() {
		for seed := 0; ; seed++ {
			select {
			case guest := <-links:
				_, _ = guest.conn.Write(noise(seed, 4096)) // the service may hang up first
			case <-s.Context().Done():
				return
			}
		}
	}()
	s.await("the service to slow down", func(state api.State) bool {
		return strings.Contains(find(state, "garbage").Reason, "times in a row")
	})
	s.expectHealthy()
}

// pings would each cost the service a goroutine, for as long as their answers are not read.
func pings(s site) {
	guest := <-s.takeOver("pings")
	_, _ = io.WriteString(guest.conn,
		strings.Repeat("\x00\x02\x00\x01\x00\x00\x00\x00\x00\x00\x00\x00", 1000)) // the service may hang up first
	select {
	case <-guest.Done():
	case <-s.soon().Done():
		s.Error("its link was not cut")
	}
	s.expectHealthy()
}

// flood asks for all that a guest may, without pause. None of it names a host that the service could dial or look up.
func flood(s site) {
	guest := <-s.takeOver("flood")
	requests := []struct {
		op   link.Op
		args any
	}{
		{link.OpGate, link.Gate{Command: strings.Repeat("x;", 3000)}}, // each part is marked, which makes a large card
		{link.OpTurn, link.Turn{Event: link.TurnStarts, Label: strings.Repeat("\x1b", 1000)}},
		{link.OpLookup, link.Lookup{Name: "name.invalid", Type: "A"}},
		{link.OpGate, []int{1}}, {link.OpTurn, "?"}, {link.OpRelay, 1}, {link.OpOpen, "file:///"}, {link.OpSSHAgent, nil}, {link.OpShutdown, nil},
	}
	var flooders sync.WaitGroup
	defer flooders.Wait()
	defer guest.Close()
	refused := make(chan struct{})
	full := sync.OnceFunc(func() { close(refused) })
	for i := range 30 * len(requests) {
		flooders.Go(func() {
			for request := requests[i%len(requests)]; ; {
				stream, err := guest.Open(request.op, request.args)
				if err != nil {
					return
				}
				var ruling link.Ruling
				if stream.Await(s.Context(), &ruling, nil) == nil && strings.Contains(ruling.Reason, "Too many") {
					full()
				}
				stream.Close()
			}
		})
	}
	select {
	case <-refused:
	case <-s.soon().Done():
		s.Fatal("its cards have no limit")
	}
	s.expectHealthy()
	state, err := s.service.State(s.soon())
	s.check(err)
	if encoded, _ := json.Marshal(state); len(encoded) > 3<<20 || find(state, "flood").State != api.Running {
		s.Errorf("every client gets %d KB, and the sandbox is %s", len(encoded)>>10, find(state, "flood").State)
	}
	if heap := s.heap(); heap > 100<<20 {
		s.Errorf("the service's heap holds %d MB", heap>>20)
	}
}
