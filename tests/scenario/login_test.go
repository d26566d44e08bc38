package scenario

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
)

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
	address := fmt.Sprintf("https://login.example/authorize?state=a%%2Bb&scope=x+y&redirect_uri=http%%3A%%2F%%2Flocalhost%%3A%d%%2Fcallback",
		port)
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

// beginClaudeLogin opens the login's page. Claude Code draws its port at random,
// so a program on the computer may have it. The login is then begun anew, as the error says.
func (p person) beginClaudeLogin(name string) (*screen, api.Answered) {
	for tries := 1; ; tries++ {
		login := p.inTerminal("exec", "-it", name, "--", "env", "-u", "ANTHROPIC_API_KEY", "-u", "ANTHROPIC_BASE_URL", "claude", "auth", "login")
		card := p.awaitApproval(name)
		answered, err := p.client().Answer(p.t.Context(), card.ID, api.Answer{Verdict: api.Allow})
		if !api.HasCode(err, api.CodeConflict) || tries == 4 {
			p.check(err)
			return login, answered
		}
		p.paddock("deny", card.ID)
		p.sh(name, "pkill -KILL -x claude")
		p.t.Logf("after %q, the login has ended: %v", err, <-login.ended)
	}
}

// The test plays the provider up to the callback. The exchange of the code meets a deny rule.
func TestClaudeCodesOwnLoginIsOfferedAndCalledBack(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	name := p.create("--agent", "claude")
	login, answered := p.beginClaudeLogin(name)
	address, err := url.Parse(answered.Open)
	p.check(err)
	callback := address.Query().Get("redirect_uri")
	if !strings.HasPrefix(callback, "http://localhost:") {
		t.Fatal(answered.Open)
	}
	// Its last page is the provider's, so no redirect is followed.
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet,
		callback+"?code=made-up&state="+url.QueryEscape(address.Query().Get("state")), nil)
	if response, err := new(http.Transport).RoundTrip(request); err == nil {
		response.Body.Close()
	}
	if <-login.ended == nil {
		t.Error("it logged in with a made-up code")
	}
	rules, traffic := data[[]api.HostRule](p, "net", "rules", name), data[[]api.Traffic](p, "net", "log", name)
	for _, wanted := range traffic {
		if !slices.ContainsFunc(rules, func(rule api.HostRule) bool { return rule.Origin == api.OriginAgent && rule.Host == wanted.Host }) {
			t.Errorf("the login needs %s, which is not on the agent's list", wanted.Host)
		}
	}
	if len(traffic) == 0 {
		t.Errorf("it did not try to redeem the code: %q", login.output.String())
	}
	p.await("its port to close", func(api.State) bool { return len(p.sandbox(name).Ports) == 0 })
}
