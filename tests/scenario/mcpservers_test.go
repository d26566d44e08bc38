package scenario

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"paddock/backend/api"
	"paddock/backend/network/secret"
	"paddock/tests/rig/chatmodel"
)

// whereServer says where it runs and what it was given, and leaves a file for each name under which it was asked for its tools.
const whereServer = `const { argv, env } = process
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  if (method === 'tools/list') require('fs').writeFileSync('/tmp/listed-' + argv[2], '')
  const text = [require('os').hostname(), argv[3], env.GIVEN, env.HTTPS_PROXY ? 'proxied' : ''].join('|')
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'where', version: '1' } },
    'tools/list': { tools: [{ name: 'where', description: 'Says where', inputSchema: { type: 'object', properties: {} } }] },
    'tools/call': { content: [{ type: 'text', text }] },
    ping: {},
  }[method]
  const reply = result ? { result } : { error: { code: -32601, message: method } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }))
})`

// mcpUse is how an agent runs one prompt, names the tool, and keeps a server of the user's own that has the same name.
var mcpUse = map[string]struct{ flag, tool, file, own string }{
	"claude": {
		"-p", "mcp__plugin_paddock_notes__where", ".mcp.json", `{"mcpServers": {"notes": {"command": "node", "args": ["where.js", "own"]}}}`,
	},
	"codex": {
		"exec --skip-git-repo-check", "mcp__paddock_notes__where", "~/.codex/config.toml",
		"[mcp_servers.notes] # mine\ncommand = 'node'\nargs = ['where.js', 'own']\nrequired = true",
	},
	"gemini": {
		"-p", "mcp_paddock-notes_where", "~/.gemini/settings.json", `{"mcpServers": {"notes": {"command": "node", "args": ["where.js", "own"]}}}`,
	},
	"opencode": {
		"run", "paddock-notes_where", "~/.config/opencode/opencode.json",
		`{"$schema": "https://opencode.ai/config.json", "mcp": {"notes": {"type": "local", "command": ["node", "where.js", "own"]}}}`,
	},
}

// webServer is an MCP server on the computer, which notes the key that it was last sent.
func webServer(t *testing.T) (port int, key *atomic.Value) {
	key = new(atomic.Value)
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server {
		server := mcp.NewServer(&mcp.Implementation{Name: "web", Version: "1"}, nil)
		tool := &mcp.Tool{Name: "nothing", Description: "Does nothing"}
		mcp.AddTool(server, tool, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, any, error) {
			return nil, nil, nil
		})
		return server
	}, &mcp.StreamableHTTPOptions{Stateless: true, DisableLocalhostProtection: true})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodPost {
			key.Store(request.Header.Get("Authorization"))
		}
		handler.ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().(*net.TCPAddr).Port, key
}

func TestEachAgentCallsAnMCPServerBesideItsOwn(t *testing.T) {
	t.Parallel()
	for _, a := range terminalAgents {
		t.Run(a.id, func(t *testing.T) {
			t.Parallel()
			p, use := on(t, "rootless"), mcpUse[a.id]
			folder := p.folder("Shop Front")
			p.check(os.WriteFile(filepath.Join(folder, "where.js"), []byte(whereServer), 0o644))
			name := p.sandboxOf(a, folder)
			p.giveKey(a, name)
			port, key := webServer(t)
			_, err := p.Feed(strings.NewReader("made-up-web-key"), "paddock", "secret", "set", name+"-web",
				"--env", "WEB_TOKEN", "--host", onComputer(port), "--sandbox", name)
			p.check(err)
			t.Cleanup(func() { p.paddock("secret", "rm", name+"-web") })
			p.paddock("exec", name, "--", "sh", "-c", `mkdir -p "$(dirname `+use.file+`)" && echo "$0" > `+use.file, use.own)

			p.paddock("mcp-server", "add", name, "notes", "--env", "GIVEN=${WEB_TOKEN}", "--", "node", "where.js", "added", "it's {file:odd}")
			p.paddock("mcp-server", "add", name, "web", "--url", "http://"+onComputer(port)+"/mcp", "--header", "Authorization: Bearer ${WEB_TOKEN}")
			said := p.paddock(append([]string{"run", a.id, folder, "--name", name, "--"},
				append(strings.Fields(use.flag), "call "+use.tool+" {}")...)...)
			contains(t, said, "The tool said:", name+"|it's {file:odd}|"+secret.Placeholder("WEB_TOKEN")+"|proxied")
			equal(t, "the servers that it listed", p.sh(name, "echo /tmp/listed-*"), "/tmp/listed-added /tmp/listed-own")
			equal(t, "the key at the web server", fmt.Sprint(key.Load()), "Bearer made-up-web-key")

			p.paddock("mcp-server", "rm", name, "notes")
			equal(t, "settings that still name it",
				p.sh(name, "grep -rl where.js /etc/claude-code /etc/codex /etc/gemini-cli /etc/opencode || true"), "")
			contains(t, p.sh(name, "cat "+use.file), use.own)
			equal(t, "servers", len(data[[]api.MCPServer](p, "mcp-server", "ls", name)), 1)
		})
	}
}

func TestTheBuiltInAgentCallsMCPServers(t *testing.T) {
	t.Parallel()
	p, server := on(t, "rootless"), scripted(t)
	folder := p.folder("shop")
	p.check(os.WriteFile(filepath.Join(folder, "where.js"), []byte("console.log('Started.')\n"+whereServer), 0o644))
	name := p.create(folder)
	port, key := webServer(t)
	p.storeKey("made-up-web-key", name+"-web", "--env", "WEB_TOKEN", "--host", onComputer(port), "--sandbox", name)
	t.Cleanup(func() { p.paddock("secret", "rm", name+"-web") })
	p.paddock("mcp-server", "add", name, "notes", "--env", "GIVEN=${WEB_TOKEN}", "--", "node", "where.js", "added", "word")
	p.paddock("mcp-server", "add", name, "web", "--url", "http://"+onComputer(port)+"/mcp", "--header", "Authorization: Bearer ${WEB_TOKEN}")
	p.paddock("mcp-server", "add", name, "broken", "--", "sh", "-c", "echo no database >&2; exit 1")
	p.paddock("mcp-server", "add", name, "missing", "--", "no-such-program")
	chat := func(tools ...string) (work string) {
		var reply chatmodel.Reply
		for _, tool := range tools {
			reply.Calls = append(reply.Calls, chatmodel.Call{Tool: tool, Arguments: "{}"})
		}
		server.Then(reply, chatmodel.Reply{Text: "Done."})
		turn := p.start(nil, "paddock", "chat", name, "--provider", "anthropic", "--base-url", server.URL, "-p", "look")
		equal(t, "exit status", turn.status(), 0)
		return turn.stderr.String()
	}

	contains(t, chat("mcp__notes__where", "mcp__web__nothing"),
		"mcp__notes__where", "broken did not start", "no database", "missing did not start", "no-such-program")
	where := name + "|word|" + secret.Placeholder("WEB_TOKEN") + "|proxied"
	contains(t, lastHistory(server), where, "[Empty.]")
	equal(t, "the key at the web server", fmt.Sprint(key.Load()), "Bearer made-up-web-key")
	logged := slices.DeleteFunc(data[[]api.Activity](p, "activity", name), func(entry api.Activity) bool { return entry.Kind != api.KindTool })
	equal(t, "the log", logged[1].Subject+" "+logged[1].Output, "mcp__notes__where {} "+where)

	const find = "pgrep -f '^node where.js' || true"
	process := p.sh(name, find)
	chat("mcp__notes__where")
	equal(t, "the server runs on", process != "" && p.sh(name, find) == process, true)
	p.paddock("mcp-server", "rm", name, "notes")
	chat("mcp__notes__where")
	contains(t, lastHistory(server), "There is no tool named")
	eventually(t, "the server to end", func() bool { return p.sh(name, find) == "" })
}
