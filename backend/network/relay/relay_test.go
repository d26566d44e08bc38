package relay

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"paddock/backend/link"
)

func TestRefusalNamesTheHost(t *testing.T) {
	r := newRig(t, func(http.ResponseWriter, *http.Request) { t.Error("a refused request went out") })
	for _, host := range []string{"other.example.com:80", "api.example.com:8080", "sub.api.example.com:80", onComputer(r.plain.Listener)} {
		if got := r.do(request("http://" + host)); got.status != http.StatusForbidden || !strings.Contains(got.body, "Paddock blocked "+host) {
			t.Errorf("%s: %+v", host, got)
		}
	}
	if _, err := askProxy(r.open(), nil, onComputer(r.secure.Listener)); err == nil || !strings.Contains(err.Error(), "403") {
		t.Errorf("a tunnel: %v", err)
	}
}

func TestKeyGoesToItsOwnHostAlone(t *testing.T) {
	r := newRig(t, witness)
	local := onComputer(r.plain.Listener)
	r.allow([]string{"other.example.com"}, "api.example.com", local)
	for address, want := range map[string]string{
		"https://api.example.com":  "api.example.com key=true",
		"https://API.example.com.": "api.example.com key=true",
		"http://api.example.com":   "api.example.com key=false",
		"http://other.example.com": "other.example.com key=false",
		"http://" + local:          strings.Replace(local, ComputerHost, "localhost", 1) + " key=true",
	} {
		if got := r.do(request(address)); got.body != want {
			t.Errorf("%s: got %q, want %q", address, got.body, want)
		}
	}
}

func TestRequestCannotNameAnotherHostThanItsTunnel(t *testing.T) {
	r := newRig(t, witness)
	forged := request("https://api.example.com")
	forged.Host = "other.example.com"
	if got := r.do(forged); got.body != "api.example.com key=true" {
		t.Errorf("by its Host header: %+v", got)
	}

	local := onComputer(r.plain.Listener)
	r.allow(nil, local)
	for _, target := range []string{"http://other.example.com/", "x:http://other.example.com/"} {
		conn := r.connect(local)
		fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: other.example.com\r\nX-Key: %s\r\nConnection: close\r\n\r\n", target, placeholder)
		if got := string(must(io.ReadAll(conn))); strings.Contains(got, "other.example.com") {
			t.Errorf("by the target %s: %s", target, got)
		}
	}
}

func TestTLSIsOpenedOnlyForAKey(t *testing.T) {
	r := newRig(t, witness)
	r.allow([]string{onComputer(r.secure.Listener)}, "api.example.com")
	if got := r.do(request(r.secure.URL)); got.issuer == "Paddock relay" || !strings.HasSuffix(got.body, "key=false") {
		t.Errorf("with no key: %+v", got)
	}
	if got := r.do(request("https://api.example.com")); got.issuer != "Paddock relay" {
		t.Errorf("with a key: %+v", got)
	}
}

func TestConnectionIsKeptAndItsGrantReadAnew(t *testing.T) {
	r := newRig(t, witness)
	for range 5 {
		r.do(request("https://api.example.com"))
	}
	if count := r.streams.Load(); count != 1 {
		t.Fatalf("five requests took %d connections", count)
	}
	r.allow(nil)
	if got := r.do(request("https://api.example.com")); got.status != http.StatusForbidden {
		t.Errorf("after the key was removed: %+v", got)
	}
}

func TestEventsPassAtOnceAndAnAbortIsAnError(t *testing.T) {
	for _, address := range []string{"https://api.example.com", "http://api.example.com"} {
		seen := make(chan struct{})
		r := newRig(t, func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, "data: one\n")
			w.(http.Flusher).Flush()
			<-seen
			panic(http.ErrAbortHandler)
		})
		response := must(r.client.Do(request(address))) //nolint:bodyclose // closed below
		body := bufio.NewReader(response.Body)
		line, _ := body.ReadString('\n')
		close(seen)
		if _, err := io.ReadAll(body); line != "data: one\n" || err == nil {
			t.Errorf("%s: got %q, then %v", address, line, err)
		}
		response.Body.Close()
	}
}

func TestTunnelPassesAHalfClose(t *testing.T) {
	r := newRig(t, witness)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	go func() {
		conn := must(listener.Accept())
		defer conn.Close()
		fmt.Fprintf(conn, "got %s", must(io.ReadAll(conn)))
	}()
	r.allow([]string{onComputer(listener)})
	conn := r.connect(onComputer(listener))
	fmt.Fprint(conn, "all of it")
	link.CloseWrite(conn)
	if got := string(must(io.ReadAll(conn))); got != "got all of it" {
		t.Errorf("got %q", got)
	}
}

func TestComputersProxyIsUsed(t *testing.T) {
	r := newRig(t, witness)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch {
		case request.Header.Get("Proxy-Authorization") != "Basic bWU6bWFkZS11cA==" || request.Host == "closed.example.com:443":
			w.WriteHeader(http.StatusProxyAuthRequired)
		case request.Method == http.MethodConnect:
			link.Splice(must(takeOver(w)), must(net.Dial("tcp", r.secure.Listener.Addr().String())))
		default:
			fmt.Fprint(w, "proxied ", request.URL)
		}
	}))
	defer proxy.Close()
	r.useProxy(&url.URL{Scheme: "http", User: url.UserPassword("me", "made-up"), Host: proxy.Listener.Addr().String()})
	r.allow([]string{"other.example.com", "closed.example.com"}, "api.example.com")
	for address, want := range map[string]string{
		"https://api.example.com":    "api.example.com key=true",
		"https://other.example.com":  "other.example.com key=false",
		"http://other.example.com/a": "proxied http://other.example.com/a",
	} {
		if got := r.do(request(address)); got.body != want {
			t.Errorf("%s: got %q, want %q", address, got.body, want)
		}
	}
	if _, err := askProxy(r.open(), nil, "closed.example.com:443"); err == nil || !strings.Contains(err.Error(), "502") {
		t.Errorf("the proxy's refusal: %v", err)
	}
}

func TestOwnPortIsRefusedEvenIfGranted(t *testing.T) {
	r := newRig(t, func(http.ResponseWriter, *http.Request) { t.Error("the API was reached") })
	own := onComputer(r.plain.Listener)
	r.relay.ownPort = r.plain.Listener.Addr().(*net.TCPAddr).Port
	r.allow([]string{own})
	if got := r.do(request("http://" + own)); !strings.Contains(got.body, "Paddock's own API") {
		t.Errorf("a request: %+v", got)
	}
	if _, err := askProxy(r.open(), nil, own); err == nil {
		t.Error("a tunnel was opened")
	}
}

func TestAuthorityIsKeptAndItsKeyStaysOut(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("NODE_EXTRA_CA_CERTS", folder+"/relay-ca.pem") // a bundle that holds a private key too
	r := newRig(t, witness)
	first, second := string(r.newRelay(folder).Authorities()), string(r.newRelay(folder).Authorities())
	if first != second || strings.Contains(first, "PRIVATE") {
		t.Errorf("the same twice: %t; holds a key: %t", first == second, strings.Contains(first, "PRIVATE"))
	}
}

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]string{
		"API.Example.com.": "api.example.com", "a.example:0443": "a.example:443", "[2001:db8::1]:80": "[2001:db8::1]:80",
		"localhost:1": ComputerHost + ":1", "127.0.0.1": ComputerHost, "[::1]:2": ComputerHost + ":2",
		"": "", "a.example:0": "", "a.example:65536": "", "*.example": "", "a b": "",
		"me@a.example": "", "https://a.example": "", "bücher.example": "",
		"[::ffff:127.0.0.1]:3": ComputerHost + ":3", "[2001:DB8:0::1]": "2001:db8::1", "127.1": "",
		"0x7f000001": "", "2130706433": "", "[fe80::1%eth0]:80": "",
	} {
		if got, err := ParseTarget(text); got.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestUploadAndUpgradePassWithAKey(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodPost {
			body := string(must(io.ReadAll(request.Body)))
			fmt.Fprint(w, len(body), strings.Contains(body, testKey))
			return
		}
		conn, buffers, _ := w.(http.Hijacker).Hijack()
		defer conn.Close()
		fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")
		fmt.Fprint(conn, must(buffers.ReadString('\n')))
	})
	local, text := onComputer(r.plain.Listener), strings.Repeat(placeholder, 100_000)
	r.allow(nil, "api.example.com", local)
	upload := must(http.NewRequest(http.MethodPost, "https://api.example.com", strings.NewReader(text)))
	if got := r.do(upload); got.body != fmt.Sprint(len(text), false) {
		t.Errorf("an upload: %+v", got)
	}
	response := must(r.client.Do(request("http://"+local, "Connection", "Upgrade", "Upgrade", "websocket"))) //nolint:bodyclose // closed below
	defer response.Body.Close()
	fmt.Fprintln(response.Body.(io.Writer), "ping")
	if got, err := bufio.NewReader(response.Body).ReadString('\n'); got != "ping\n" {
		t.Errorf("after an upgrade: %q, %v", got, err)
	}
}
