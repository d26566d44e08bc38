package scenario

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"paddock/backend/api"
	"paddock/tests/rig"
)

// browsing starts the MCP server that a sandbox's agents are given, and returns what opens a page and reads it.
func (p person) browsing(name string) (read func(address string) string) {
	p.t.Helper()
	server := p.browserServer(name)
	command := p.Command(p.t.Context(), "paddock", append([]string{"exec", "-i", name, "--"}, server...)...)
	command.Stderr = os.Stderr
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(p.t.Context(), &mcp.CommandTransport{Command: command}, nil)
	p.check(err)
	p.t.Cleanup(func() { session.Close() })
	call := func(tool string, arguments map[string]any) (text string) {
		result, err := session.CallTool(p.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		p.check(err)
		for _, content := range result.Content {
			if part, is := content.(*mcp.TextContent); is {
				text += part.Text
			}
		}
		return text
	}
	return func(address string) string {
		return call("browser_navigate", map[string]any{"url": address}) + call("browser_snapshot", map[string]any{})
	}
}

func (p person) browserServer(name string) []string {
	p.t.Helper()
	servers, err := p.client().MCPServers(p.t.Context(), name)
	p.check(err)
	if at := slices.IndexFunc(servers, func(server api.MCPServer) bool { return server.Name == "browser" }); at >= 0 {
		return servers[at].Command
	}
	return nil
}

func TestTheAgentsBrowserReadsADevServerAndAnInterceptedPage(t *testing.T) {
	t.Parallel()
	// A computer of its own, whose relay trusts the site's authority. Rootful if it can be, which spares Podman a copy of the image.
	computer, err := rig.NewComputer(os.Geteuid() != 0)
	p := person{t, computer}
	p.check(err)
	t.Cleanup(func() { p.check(computer.Close()) })
	company, err := rig.NewCompany("127.0.0.1")
	p.check(err)
	p.check(os.WriteFile(p.Path("company.pem"), company.PEM, 0o644))
	p.Env = append(p.Env, "REQUESTS_CA_BUNDLE="+p.Path("company.pem"))
	image, err := p.BrowserImage()
	p.check(err)
	folder := p.folder("shop")
	p.check(os.WriteFile(filepath.Join(folder, "index.html"),
		[]byte(`<h1></h1><form><input type=password></form><script>document.querySelector("h1").append(6 * 7, " shoes")</script>`), 0o644))
	name := p.create(folder, "--image", image, "--browser", "--setup",
		"python3 -m http.server --bind 127.0.0.1 18747 & until curl -so /dev/null localhost:18747; do sleep 0.1; done")
	read := p.browsing(name)
	contains(t, read("http://localhost:18747/"), `heading "42 shoes"`)
	if flags := p.sh(name, "pgrep -af '[c]hromium-headless-shell.*remote-debugging'"); strings.Contains(flags, "--disable-dev-shm-usage") {
		t.Errorf("Chromium does not use it: %s", flags)
	}

	// Only a relay that has opened the TLS can put the key in.
	const key = "made-up-browser-key"
	server := company.Serve(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		fmt.Fprintf(w, `<h1></h1><script>const call = new XMLHttpRequest(); call.open("GET", "/me", false)
			call.setRequestHeader("Authorization", location.hash.slice(1))
			call.send(); document.querySelector("h1").append("key: ", call.responseText.split(" ").pop())</script> %t`,
			request.Header.Get("Authorization") == key)
	}))
	defer server.Close()
	site := onComputer(portOf(server))
	p.storeKey(key, "browser-site", "--env", "SITE_KEY", "--host", site, "--sandbox", name)
	contains(t, read("https://"+site+"/#"+p.sh(name, "echo $SITE_KEY")), `heading "key: true"`)

	equal(t, "cards", len(p.cards(name)), 0)
	traffic := strings.Split(p.paddock("net", "log", name), "\n")[1:]
	if len(traffic) == 0 || slices.ContainsFunc(traffic, func(line string) bool { return !strings.Contains(line, site) }) {
		t.Errorf("it should have called %s and no other host:\n%s", site, strings.Join(traffic, "\n"))
	}
	equal(t, "files in the project", p.sh(name, "ls -A"), "index.html")

	p.paddock("set", name, "--browser=false")
	equal(t, "the server once it is off", len(p.browserServer(name)), 0)
	contains(t, p.paddock("set", name, "--browser"), "with a browser")
	equal(t, "the server once it is on again", len(p.browserServer(name)), 1)
	p.fails(1, []string{"create", "no-browser", "--isolation", "host", "--browser"}, "installs no browser")
}
