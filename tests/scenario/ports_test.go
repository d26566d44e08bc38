package scenario

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"
	"testing"

	"paddock/backend/api"
)

// freePort is one that nothing has, below the range that the system hands out by itself.
func freePort(t *testing.T) int {
	for {
		port := 20_000 + (os.Getpid()*100+int(serial.Add(1)))%6000
		if listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); err == nil {
			listener.Close()
			return port
		}
		t.Log("taken:", port)
	}
}

// serve starts a server inside, on 127.0.0.1 alone, that answers with the sandbox's name.
func (p person) serve(name string, port int) *running {
	return p.start(nil, "paddock", "exec", name, "--", "node", "-e",
		fmt.Sprintf(`require("http").createServer((_, w) => w.end(%q)).listen(%d, "127.0.0.1")`, name, port))
}

func (p person) awaitPort(name string, port int, listed bool) (found api.Port) {
	p.t.Helper()
	p.await(fmt.Sprint("port ", port), func(state api.State) bool {
		ports := state.Sandboxes[slices.IndexFunc(state.Sandboxes, func(s api.Sandbox) bool { return s.Name == name })].Ports
		at := slices.IndexFunc(ports, func(p api.Port) bool { return p.Port == port })
		if at >= 0 {
			found = ports[at]
		}
		return listed == (at >= 0)
	})
	return found
}

// visit is what a browser on the computer gets, or the error.
func visit(address string) string {
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get(address)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	page, _ := io.ReadAll(response.Body)
	return string(page)
}

func TestServerInsideIsForwarded(t *testing.T) {
	p := on(t, "rootless")
	name, port, taken := p.create(p.folder("app")), freePort(t), website(t)
	p.serve(name, port)
	p.serve(name, taken)
	p.serve(name, 5432)
	found := p.awaitPort(name, port, true)
	equal(t, "the port", found, api.Port{Port: port, HostPort: port, URL: fmt.Sprint("http://localhost:", port), Program: "node"})
	equal(t, "over IPv4", visit(fmt.Sprint("http://127.0.0.1:", port)), name)
	if probe, err := net.Listen("tcp", "[::1]:0"); err == nil {
		probe.Close()
		equal(t, "over IPv6", visit(fmt.Sprint("http://[::1]:", port)), name)
	}

	moved := p.awaitPort(name, taken, true)
	equal(t, "on another port", visit(moved.URL), name)
	equal(t, "the computer's own server", visit(fmt.Sprint("http://127.0.0.1:", taken)), "hello\n")

	equal(t, "a database's port", p.awaitPort(name, 5432, true).HostPort, 0)
	ports := data[[]api.Port](p, "ports", name, "--forward", "5432")
	equal(t, "after the click", visit(ports[0].URL), name)

	p.paddock("stop", name)
	equal(t, "ports of a stopped sandbox", p.paddock("ports", name, "--json"), "[]")
	contains(t, visit(found.URL), "refused")
}

func TestServersAreListedByANewService(t *testing.T) {
	p := on(t, "rootless")
	name, port := p.create(p.folder("app")), freePort(t)
	p.sh(name,
		fmt.Sprintf(`setsid sudo node -e 'require("http").createServer((_, w) => w.end("root")).listen(%d, "0.0.0.0")' >/dev/null 2>&1 &`, port))
	want := p.awaitPort(name, port, true)
	equal(t, "a program under sudo", want.Program, "node")
	p.killService()
	equal(t, "the first list", fmt.Sprint(data[[]api.Port](p, "ports", name)), fmt.Sprint([]api.Port{want}))
	equal(t, "its page", visit(want.URL), "root")
}
