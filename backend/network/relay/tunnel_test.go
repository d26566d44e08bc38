package relay

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"paddock/backend/api"
	"paddock/backend/link"
)

// rawServer serves each connection on the computer's loopback, and allows the sandbox to reach it.
func (r *rig) rawServer(serve func(net.Conn)) link.Destination {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	r.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	r.become(api.NetAsk)
	r.rule(api.Allow, onComputer(listener))
	return link.Destination(onComputer(listener))
}

func TestResetArrivesAsAnError(t *testing.T) {
	r := newRig(t, witness)
	heard := make(chan struct{})
	to := r.rawServer(func(conn net.Conn) {
		_, _ = bufio.NewReader(conn).ReadString('!')
		fmt.Fprint(conn, "HTTP/1.0 200 OK\r\n\r\nhalf;") // a reply that ends with its connection
		<-heard
		link.Abort(conn)
	})
	proxied := r.open()
	fmt.Fprintf(proxied, "POST http://%s/ HTTP/1.0\r\nContent-Length: 1\r\n\r\n", to)
	for name, conn := range map[string]net.Conn{"direct": r.direct(to), "tunnel": r.connect(string(to)), "request": proxied} {
		fmt.Fprint(conn, "!")
		reader := bufio.NewReader(conn)
		for text := ""; !strings.Contains(text, "half;"); {
			text += must(reader.ReadString(';'))
		}
		heard <- struct{}{}
		if got, err := io.ReadAll(reader); !errors.Is(err, link.ErrReset) {
			t.Errorf("%s: %q, %v", name, got, err)
		}
	}
}

func TestDenyCutsWhatIsOpenAndCountsIt(t *testing.T) {
	r := newRig(t, witness)
	cut := make(chan struct{})
	to := r.rawServer(func(conn net.Conn) {
		_, _ = io.Copy(conn, conn)
		close(cut)
	})
	conn := r.direct(to)
	fmt.Fprint(conn, "ping")
	must(io.ReadFull(conn, make([]byte, 4)))
	r.rule(api.Deny, "unrelated.example")
	fmt.Fprint(conn, "pong")
	must(io.ReadFull(conn, make([]byte, 4)))
	r.rule(api.Deny, string(to))
	if _, err := io.ReadAll(conn); !errors.Is(err, link.ErrReset) {
		t.Error(err)
	}
	<-cut
	got := must(r.relay.Traffic.List("box"))[0]
	if got.Decision != api.Denied || got.Rule != "rule “"+string(to)+"”" || got.Allowed != 1 ||
		got.Denied != 1 || got.Received != 8 || got.Sent < 4 {
		t.Errorf("%+v", got)
	}
}

func TestClientThatSpeaksNoHTTPIsToldAndReset(t *testing.T) {
	r := newRig(t, witness)
	r.become(api.NetAsk)
	r.rule(api.Deny, "db.example")
	conn := r.direct("db.example:22")
	fmt.Fprint(conn, "SSH-2.0-OpenSSH\r\n")
	if got, err := io.ReadAll(conn); len(got) > 0 || !errors.Is(err, link.ErrReset) {
		t.Errorf("%q, %v", got, err)
	}
	want := `Paddock blocked db.example:22: the rule "db.example" denies it. ` +
		`Ask the user to allow it in Paddock's Activity tab, or with: paddock net allow box db.example:22`
	if got := take(r, &r.notice); len(got) != 1 || got[0] != want {
		t.Errorf("%q", got)
	}
}

func TestHTTP2CarriesAKey(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
		fmt.Fprint(w, request.Proto, request.Header.Get("X-Key") == testKey)
		w.Header().Set(http.TrailerPrefix+"Grpc-Status", "0")
	})
	r.client.Transport.(*http.Transport).ForceAttemptHTTP2 = true
	response := must(r.client.Do(request("https://api.example.com"))) //nolint:bodyclose // closed below
	defer response.Body.Close()
	if body := string(must(io.ReadAll(response.Body))); response.ProtoMajor != 2 ||
		body != "HTTP/2.0true" || response.Trailer.Get("Grpc-Status") != "0" {
		t.Errorf("%s %q %v", response.Proto, body, response.Trailer)
	}
}

func TestComputersProxyAndItsExceptionsComeFromTheEnvironment(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) { fmt.Fprint(w, request.RequestURI) })
	r.become(api.NetOpen)
	t.Setenv("HTTP_PROXY", r.plain.URL)
	t.Setenv("http_proxy", r.plain.URL)
	t.Setenv("NO_PROXY", ".corp.example")
	t.Setenv("no_proxy", ".corp.example")
	r.relay.outside.proxy = realOutside().proxy
	for host, want := range map[string]string{"a.example": "http://a.example/", "wiki.corp.example": "/"} {
		if got := r.do(request("http://" + host)).body; got != want {
			t.Errorf("%s: got %q", host, got)
		}
		if got := r.get(link.Destination(host + ":80"))(); !strings.HasSuffix(got, "\r\n"+want) {
			t.Errorf("%s, with no proxy inside: got %q", host, got)
		}
	}
}

// In a bubble the clock jumps when all is quiet, so any timeout on the way would fire.
func TestEventStreamSurvivesADayOfSilence(t *testing.T) {
	outer := newRig(t, witness)
	synctest.Test(t, func(t *testing.T) {
		relay := outer.newRelay(t.TempDir())
		relay.outside.dial = func(context.Context, string, string) (net.Conn, error) {
			near, far := net.Pipe()
			go serveOne(far, func(w http.ResponseWriter, _ *http.Request) {
				fmt.Fprintln(w, "data: one")
				w.(http.Flusher).Flush()
				time.Sleep(24 * time.Hour)
				fmt.Fprintln(w, "data: two")
			})
			return near, nil
		}
		for to, target := range map[link.Destination]string{"": "http://a.example/", "a.example:80": "/", "api.example.com:80": "/"} {
			near, far := net.Pipe()
			client := link.NewStream(near).Pipe() // no multiplexer, whose pooled timers would leave the bubble
			go relay.Serve(link.NewStream(far).Pipe(), to, func() Grant { return Grant{Mode: api.NetOpen, Secrets: outer.grant.Load().Secrets} })
			fmt.Fprintf(client, "GET %s HTTP/1.0\r\nHost: x\r\n\r\n", target)
			if got, err := io.ReadAll(client); err != nil || !strings.HasSuffix(string(got), "data: one\ndata: two\n") {
				t.Errorf("%q: %q, %v", to, got, err)
			}
			client.Abort()
		}
	})
}

func TestStopEndsItsConnectionsAndLogsNoRefusal(t *testing.T) {
	r := newRig(t, witness)
	cut := make(chan struct{})
	to := r.rawServer(func(conn net.Conn) {
		_, _ = io.Copy(conn, conn)
		close(cut)
	})
	if err := r.relay.Rules.Delete(Grant{Sandbox: "box"}, string(to)); err != nil {
		t.Fatal(err)
	}
	conn := r.direct(to)
	r.answer(r.card(1).ID, api.Answer{Verdict: api.Allow})
	r.relay.End("other")
	fmt.Fprint(conn, "ping")
	must(io.ReadFull(conn, make([]byte, 4)))
	r.relay.End("box")
	<-cut
	if got := must(r.relay.Traffic.List("box"))[0]; got.Decision != api.Allowed || got.Denied != 0 {
		t.Errorf("%+v", got)
	}
}
