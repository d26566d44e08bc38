package scenario

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"paddock/backend/link"
	"paddock/tests/rig"
)

// Only the company's proxy, on the loopback, knows where this address is.
const behindProxy = "203.0.113.7"

// office is a person whose computer has a company's authority, proxy and mirrors, and one sandbox.
type office struct {
	person
	company *rig.Company
	name    string
}

func portOf(server *httptest.Server) int { return server.Listener.Addr().(*net.TCPAddr).Port }

// site starts a server that the sandbox may reach, and returns its HOST:PORT as named inside.
func (o office) site(handler http.Handler) string {
	server := o.company.Serve(handler)
	o.t.Cleanup(server.Close)
	o.paddock("net", "allow", o.name, onComputer(portOf(server)))
	return onComputer(portOf(server))
}

func (o office) giveKey(variable, value, host string) {
	_, err := o.Feed(strings.NewReader(value), "paddock", "secret", "set", strings.ToLower(variable), "--env", variable, "--host", host)
	o.check(err)
}

func TestEverydayClients(t *testing.T) {
	t.Parallel()
	o := office{person: newcomer(t)}
	var err error
	o.company, err = rig.NewCompany(behindProxy)
	o.check(err)
	mirror := o.company.Serve(rig.Mirror())
	defer mirror.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		outside, err := net.Dial("tcp", mirror.Listener.Addr().String())
		if err != nil || request.Host != behindProxy+":443" {
			http.Error(w, "not this one", http.StatusForbidden)
			return
		}
		inside, _, _ := http.NewResponseController(w).Hijack()
		fmt.Fprint(inside, "HTTP/1.1 200 OK\r\n\r\n")
		link.Splice(inside, outside)
	}))
	defer proxy.Close()
	o.check(os.WriteFile(o.Path("company.pem"), o.company.PEM, 0o644))
	o.check(os.WriteFile(o.Path("user/.gitconfig"),
		[]byte("[user]\r\n\tname = Zoë \\\"Z\\\" Test\r\n\temail = test@example.com\r\n[alias]\r\n\tx = !true\r\n"), 0o644))
	local := fmt.Sprint("https://localhost:", portOf(mirror))
	o.Env = append(o.Env, "NODE_EXTRA_CA_CERTS="+o.Path("company.pem"), "HTTPS_PROXY="+proxy.URL, "https_proxy="+proxy.URL,
		"NO_PROXY=", "no_proxy=",
		"npm_config_registry="+local+"/npm/", "PIP_INDEX_URL="+local+"/pip/", "SSH_AUTH_SOCK="+o.Path("run/agent"))
	o.check(o.ImportFixture("localhost/fixture"))
	o.name = o.create(o.folder("app"), "--image", "localhost/fixture")

	for title, test := range map[string]func(office){
		"package managers": func(o office) { o.packageManagers(onComputer(portOf(mirror))) },
		"HTTP clients":     office.httpClients, "streams": office.streams, "raw connections": office.rawConnections,
		"a large download":   office.download,
		"git and a database": office.gitAndDatabase, "a key stays outside": office.keyStaysOutside,
	} {
		t.Run(title, func(t *testing.T) { test(office{person{t, o.Computer}, o.company, o.name}) })
	}
	equal(t, "cards", len(o.cards(o.name)), 0)
}

// No rule is added for the mirror: Paddock finds it in the computer's settings.
func (o office) packageManagers(mirror string) {
	equal(o.t, "npm", o.sh(o.name, `mkdir /tmp/n && cd /tmp/n &&
		npm install --silent --no-audit --no-update-notifier greeting && node -e 'require("greeting")'`), "hello from npm")
	equal(o.t, "pip", o.sh(o.name, "pip install -q --disable-pip-version-check --target /tmp/p greeting && python3 /tmp/p/greeting.py"),
		"hello from pip")
	equal(o.t, "apt", o.sh(o.name, `echo "deb [trusted=yes] https://`+mirror+`/apt /" > /tmp/a.list
		only="-qq -o Dir::Etc::SourceList=/tmp/a.list -o Dir::Etc::SourceParts=-"
		sudo apt-get $only update && sudo apt-get $only install greeting >/dev/null && cat /greeting`), "hello from apt")
	o.paddock("net", "allow", o.name, behindProxy)
	contains(o.t, o.sh(o.name, "curl -sS https://"+behindProxy+"/apt/Packages"), "Package: greeting")
}

// both runs a test against a server that the relay only tunnels to, and one whose TLS it opens for a key.
func (o office) both(handler http.HandlerFunc, test func(kind, site string)) {
	test("a tunnel", o.site(handler))
	keyed := o.site(handler)
	o.giveKey(fmt.Sprint("KEY", serial.Add(1)), "made-up-key-for-a-site", keyed)
	test("opened TLS", keyed)
}

// noProxy makes the rest of a script a program that knows nothing of proxies.
const noProxy = "unset http_proxy https_proxy HTTP_PROXY HTTPS_PROXY NODE_USE_ENV_PROXY; "

func (o office) httpClients() {
	o.both(func(w http.ResponseWriter, request *http.Request) { fmt.Fprintln(w, request.Proto) }, func(kind, site string) {
		clients := fmt.Sprintf(`curl -sS --http2 -w '%%{http_version}\n' https://%s
			python3 -c 'import urllib.request as r; print(r.urlopen("https://%[1]s").status)'
			node -e 'fetch("https://%[1]s").then(r => console.log("status " + r.status))'
			env -u SSL_CERT_FILE -u CURL_CA_BUNDLE curl -sS https://%[1]s`, site)
		equal(o.t, kind, o.sh(o.name, clients), "HTTP/2.0\n2\n200\nstatus 200\nHTTP/2.0")
		equal(o.t, kind+", with no proxy", o.sh(o.name, noProxy+clients), "HTTP/2.0\n2\n200\nstatus 200\nHTTP/2.0")
	})
}

func (o office) streams() {
	next := make(chan struct{})
	o.both(func(w http.ResponseWriter, request *http.Request) {
		if socket, err := acceptSocket(w, request); err == nil {
			defer socket.CloseNow() //nolint:errcheck // the client has left
			kind, frame, _ := socket.Read(request.Context())
			_ = socket.Write(request.Context(), kind, frame)
			_, _, _ = socket.Read(request.Context())
			return
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for event := range 2 {
			fmt.Fprintf(w, "data: %d\n\n", event)
			w.(http.Flusher).Flush()
			<-next
		}
		panic(http.ErrAbortHandler)
	}, func(kind, site string) {
		equal(o.t, kind+": a WebSocket", o.sh(o.name, `node --experimental-websocket --no-warnings -e '
			const socket = new WebSocket("wss://`+site+`"), frame = require("crypto").randomBytes(1 << 19).toString("hex")
			socket.onopen = () => socket.send(frame)
			socket.onmessage = ({ data }) => { console.log(data.length + " " + (data === frame)); process.exit() }'`), "1048576 true")
		for _, version := range []string{"--http1.1", "--http2"} {
			// The server sends an event only once the one before has come out of curl.
			events := o.background(o.name, "curl -sS --no-buffer "+version+" https://"+site)
			for event := range 2 {
				eventually(o.t, "an event", func() bool { return strings.Contains(events.stdout.String(), fmt.Sprint("data: ", event)) })
				next <- struct{}{}
			}
			if events.status() == 0 {
				o.t.Errorf("%s, %s: a stream that broke off looked whole", kind, version)
			}
		}
	})
}

func acceptSocket(w http.ResponseWriter, request *http.Request) (*websocket.Conn, error) {
	if request.Header.Get("Upgrade") == "" {
		return nil, http.ErrNotSupported
	}
	socket, err := websocket.Accept(w, request, nil)
	if err == nil {
		socket.SetReadLimit(2 << 20)
	}
	return socket, err
}

func (o office) rawConnections() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	o.check(err)
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			fmt.Fprint(conn, "ready ")
			if text, _ := bufio.NewReader(conn).ReadString('!'); strings.HasSuffix(text, "!") {
				link.Abort(conn)
			} else {
				fmt.Fprint(conn, "got ", text)
				conn.Close()
			}
		}
	}()
	port := listener.Addr().(*net.TCPAddr).Port
	o.paddock("net", "allow", o.name, onComputer(port))
	script := fmt.Sprintf(`import socket
for last in b".", b"!":
    s = socket.create_connection(("host.paddock.internal", %d))
    s.recv(6), s.sendall(b"all" + last), last == b"." and s.shutdown(socket.SHUT_WR)
    try: print(s.makefile().read())
    except ConnectionResetError: print("reset")
`, port)
	printed, err := o.Feed(strings.NewReader(script), "paddock", "exec", "-i", o.name, "--", "python3")
	o.check(err)
	equal(o.t, "a half-close, and an abort", printed, "got all.\nreset\n")
}

type zeroes struct{}

func (zeroes) Read(buffer []byte) (int, error) { return len(buffer), nil }

func (o office) download() {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(1<<30))
		_, _ = io.CopyBuffer(struct{ io.Writer }{w}, io.LimitReader(zeroes{}, 1<<30), make([]byte, 1<<20))
	}))
	defer server.Close()
	o.paddock("net", "allow", o.name, onComputer(portOf(server)))
	state, err := o.client().State(context.Background())
	o.check(err)
	peaks := func() (kilobytes int) {
		service, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", state.Service.PID))
		guests := o.sh(o.name, "for p in $(pgrep -x guest); do cat /proc/$p/status; done")
		for _, match := range regexp.MustCompile(`VmHWM:\s*(\d+)`).FindAllStringSubmatch(string(service)+guests, -1) {
			peak, _ := strconv.Atoi(match[1])
			kilobytes += peak
		}
		return kilobytes
	}
	before := peaks()
	// The reader starts late, so that whatever does not push back would fill up.
	equal(o.t, "bytes", o.sh(o.name, "curl -sS http://"+onComputer(portOf(server))+" | { sleep 1; wc -c; }"), strconv.Itoa(1<<30))
	if after := peaks(); before == 0 || after-before > 64<<10 {
		o.t.Errorf("service and guest grew from %d KB to %d KB", before, after)
	}
}
