package scenario

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
)

// website is a server on the computer's loopback that says hello. It returns its port.
func website(t *testing.T) int {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "hello") }))
	t.Cleanup(server.Close)
	return server.Listener.Addr().(*net.TCPAddr).Port
}

func onComputer(port int) string { return fmt.Sprint("host.paddock.internal:", port) }

// background starts a script inside a sandbox.
func (p person) background(name, script string) *running {
	return p.start(nil, "paddock", "exec", name, "--", "sh", "-c", script)
}

// refused runs a script that must fail, and expects those words from it.
func (p person) refused(name, script string, words ...string) {
	p.t.Helper()
	r := p.background(name, script)
	if r.status() == 0 {
		p.t.Errorf("%s: it worked", script)
	}
	contains(p.t, r.stdout.String()+r.stderr.String(), words...)
}

func (p person) cards(name string) []api.Approval {
	return slices.DeleteFunc(data[[]api.Approval](p, "approvals"), func(a api.Approval) bool { return a.Sandbox != name })
}

func TestNewHostAsksOnceAndRulesApplyAtOnce(t *testing.T) {
	p := on(t, "rootless")
	name, site := p.create(p.folder("app"), "--agent", "claude"), onComputer(website(t))
	equal(t, "the default mode", p.sandbox(name).Net, api.NetAsk)
	origins := map[api.HostRuleOrigin]bool{}
	for _, rule := range data[[]api.HostRule](p, "net", "rules", name) {
		origins[rule.Origin] = true
	}
	if !origins[api.OriginRegistry] || !origins[api.OriginAgent] || !origins[api.OriginKey] {
		t.Errorf("the list of a new sandbox: %v", origins)
	}

	// Half of them by the proxy, and half as a program that knows of none.
	twenty := p.background(name,
		fmt.Sprintf(`for i in $(seq 10); do curl -sS http://%s & curl -sS --noproxy '*' http://%[1]s & done; wait`, site))
	card := p.awaitApproval(name)
	equal(t, "the card", fmt.Sprint(card.Kind, " ", card.Subject), "network "+site)
	equal(t, "cards", len(p.cards(name)), 1)
	p.paddock("approve", card.ID)
	twenty.status()
	equal(t, "what they got", twenty.stdout.String()+twenty.stderr.String(), strings.Repeat("hello\n", 20))
	traffic := data[[]api.Traffic](p, "net", "log", name)
	if len(traffic) != 1 || traffic[0].Allowed != 20 || traffic[0].Received < 20*6 || traffic[0].Sent == 0 ||
		traffic[0].Rule != "your answer" {
		t.Errorf("the log: %+v", traffic)
	}

	p.paddock("net", "deny", "--global", site)
	p.paddock("net", "allow", name, site)
	how := "paddock net allow " + name + " " + site
	p.refused(name, "curl -sS https://"+site, "Paddock blocked "+site, "denies it", how)
	p.refused(name, "curl -sS --fail-with-body --noproxy '*' http://"+site, "403", how)
	p.refused(name, "redis-cli -u redis://"+site+" ping", how)
	p.paddock("net", "rm", "--global", site)
	equal(t, "with the deny rule gone", p.sh(name, "curl -sS http://"+site), "hello")

	p.paddock("set", name, "--net", "none", "--yes")
	p.refused(name, "curl -sS --fail-with-body http://"+site, "has no network", "--net ask")
	p.paddock("set", name, "--net", "open", "--yes")
	p.refused(name, "curl -sS --fail-with-body http://"+onComputer(website(t)), "needs a rule of its own")
	own := "host.paddock.internal:" + strings.Split(data[map[string]string](p, "ui")["api"], ":")[2]
	p.paddock("net", "allow", name, own)
	p.refused(name, "curl -sS --fail-with-body http://"+own, "Paddock's own API")
	equal(t, "cards", len(p.cards(name)), 0)
}

func TestAnswersLastUntilAStopAndRulesForGood(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	name, once, always, denied := p.create(p.folder("app")), onComputer(website(t)), onComputer(website(t)), onComputer(website(t))
	burst := p.background(name, fmt.Sprintf("curl -sS --parallel --parallel-immediate http://%s http://%s http://%s", once, always, denied))
	p.await("one card for three hosts", func(state api.State) bool {
		return slices.ContainsFunc(state.Approvals, func(a api.Approval) bool { return a.Sandbox == name && len(a.Hosts) == 3 })
	})
	id := p.cards(name)[0].ID
	p.paddock("approve", id, "--host", once)
	p.paddock("approve", id, "--host", always, "--always")
	p.paddock("deny", id, "--reason", "use the mock")
	burst.status()
	equal(t, "greetings", strings.Count(burst.stdout.String(), "hello"), 2)
	contains(t, burst.stdout.String(), "the user denied it (use the mock)")
	contains(t, p.paddock("activity", name), "you (cli)", denied)

	p.paddock("stop", name)
	p.paddock("start", name)
	equal(t, "the stored rule", p.sh(name, "curl -sS http://"+always), "hello")
	p.background(name, "curl -sS http://"+once)
	equal(t, "the card", p.awaitApproval(name).Subject, once)
	p.paddock("stop", name)
	equal(t, "cards of a stopped sandbox", len(p.cards(name)), 0)
}

func TestComputersPortAppearsOnLocalhost(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	name, port := p.create(p.folder("app")), website(t)
	fetch := fmt.Sprint("curl -sS http://localhost:", port)
	p.paddock("net", "allow", name, onComputer(port))
	p.refused(name, fetch, "Failed to connect")
	p.paddock("net", "allow", name, onComputer(port), "--local")
	equal(t, "on localhost", p.sh(name, fetch), "hello")
	p.paddock("stop", name)
	p.paddock("start", name)
	equal(t, "after a restart", p.sh(name, fetch), "hello")
	equal(t, "servers of its own", p.paddock("ports", name, "--json"), "[]")
	p.paddock("net", "rm", name, onComputer(port))
	p.refused(name, fetch, "Failed to connect")
	p.fails(1, []string{"net", "allow", name, "host.paddock.internal"}, "needs its own rule")
	p.fails(1, []string{"net", "allow", name, "a b"}, "is not a host")
}

func TestFloodOfConnectionsLeavesTheSandboxUsable(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	name, port := p.create(p.folder("app")), freePort(t)
	// Each connection is answered, or else reset, before the next is made.
	flood := p.background(name, fmt.Sprintf(`exec python3 -c 'import socket, time
held, server = [], socket.create_server(("127.0.0.1", %d), backlog=2048)
try:
    while True:
        held.append(socket.create_connection(("127.0.0.1", 3128)))
        held[-1].sendall(b"GET / HTTP/1.1\r\nHost: x\r\n\r\n"), held[-1].recv(999)
except OSError: print(len(held), "held", flush=True)
while True:
    held.append(server.accept()[0])
    held[-1].send(b"!")'`, port))
	eventually(t, "the limit", func() bool { return strings.Contains(flood.stdout.String(), "held") })
	eventually(t, "the reason", func() bool { return strings.Contains(flood.stderr.String(), "900 connections") })
	address, answered := fmt.Sprint("127.0.0.1:", p.awaitPort(name, port, true).HostPort), 0
	for ; ; answered++ {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			defer conn.Close()
			_, err = conn.Read(make([]byte, 1))
		}
		if err != nil {
			break
		}
	}
	equal(t, "connections to its server", answered, 900)
	p.sh(name, "xdg-open http://login.localhost")
	equal(t, "the card", p.awaitApproval(name).Kind, api.KindURL)

	p.fails(2, []string{"ports", name, "--forward", "70000"}, "is not a port")
	p.fails(2, []string{"ports", name, "--forward", "3000", "--stop", "3000"}, "both")
}
