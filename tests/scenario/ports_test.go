package scenario

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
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
	return p.start(nil, "paddock", "exec", name, "--", "node", "-e", fmt.Sprintf(`require("http").createServer((_, w) => w.end(%q)).listen(%d, "127.0.0.1")`, name, port))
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
	onBoth(t, func(t *testing.T, p person) {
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
	})
}

// agentLogin is what agents do: listen, open the provider's page, and keep what comes back.
const agentLogin = `
const [provider, port] = process.argv.slice(1)
const server = require("http").createServer((request, w) => {
  require("fs").writeFileSync(process.env.HOME + "/login", request.url)
  w.setHeader("Connection", "close").end("Logged in.")
  server.close()
}).listen(port, "127.0.0.1", () => require("child_process").execFileSync(process.env.BROWSER,
  [provider + "/authorize?state=a%2Bb&scope=x+y&redirect_uri=" + encodeURIComponent("http://localhost:" + port + "/callback")]))`

func TestLoginOpensOnAClickAndComesBackToItsSandbox(t *testing.T) {
	t.Parallel()
	p, port := on(t, "rootless"), freePort(t)
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		http.Redirect(w, request, request.FormValue("redirect_uri")+"?code=made-up", http.StatusFound)
	}))
	defer provider.Close()
	// Two sandboxes want the same port, and the first has it.
	first, second := p.create(p.folder("first")), p.create(p.folder("second"))
	p.serve(first, port)
	p.awaitPort(first, port, true)
	login := p.start(nil, "paddock", "exec", second, "--", "node", "-e", agentLogin, "https://login.example", fmt.Sprint(port))
	card := p.awaitApproval(second)
	address := fmt.Sprintf("https://login.example/authorize?state=a%%2Bb&scope=x+y&redirect_uri=http%%3A%%2F%%2Flocalhost%%3A%d%%2Fcallback", port)
	equal(t, "the card", fmt.Sprint(card.Kind, " ", card.Subject), "url "+address)

	// The person's browser is a script that notes what it was given.
	browser := p.folder("browser") + "/open"
	p.check(os.WriteFile(browser, []byte("#!/bin/sh\nprintf %s \"$1\" > \"$0.new\" && mv \"$0.new\" \"$0.got\"\n"), 0o755))
	approve := p.Command(t.Context(), "paddock", "approve", card.ID, "--json")
	approve.Env = append(approve.Env, "BROWSER="+browser)
	printed, err := approve.Output()
	p.check(err)
	var answered api.Answered
	p.check(json.Unmarshal(printed, &answered))
	eventually(t, "the browser", func() bool { return exists(browser + ".got") })
	got, _ := os.ReadFile(browser + ".got")
	equal(t, "what the browser opened", string(got), address)
	equal(t, "what the answer names", answered.Open, address)

	equal(t, "the last page", visit(strings.Replace(address, "https://login.example", provider.URL, 1)), "Logged in.")
	equal(t, "the login's status", login.status(), 0)
	equal(t, "what its home holds", p.sh(second, "cat ~/login"), "/callback?code=made-up")
	p.awaitPort(second, port, false)
	contains(t, visit(fmt.Sprint("http://localhost:", port)), "refused")
	equal(t, "the first sandbox's server", visit(p.awaitPort(first, port, true).URL), first)
	if log := p.paddock("activity", second); strings.Contains(log, "state=") {
		t.Errorf("the log holds the query: %s", log)
	}

	for _, address := range []string{"file:///etc/passwd", "javascript:alert(1)", "vscode://x", "/etc/passwd", "https://a.example@b.example"} {
		p.refused(second, "xdg-open '"+address+"'", "only http and https")
	}
	equal(t, "cards", len(p.cards(second)), 0)
}
