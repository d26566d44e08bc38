package scenario

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"paddock/backend/api"
	"paddock/tests/rig"
)

func TestASandboxOnAServerWorksAsOneHere(t *testing.T) {
	t.Parallel()
	p := paired(t)
	name := p.create("--approval", "approval-always")
	equal(t, "its location", p.sandbox(name).Location, remoteName)
	equal(t, "at the server", p.owner.sandbox(name).Location, api.Local)
	equal(t, "listed here", p.local.sandbox(name).Name, "")
	equal(t, "output", p.sh(name, "echo far away"), "far away")
	p.fails(7, []string{"exec", name, "--", "sh", "-c", "echo no >&2; exit 7"}, "no")
	p.fails(125, []string{"exec", "nobody", "--", "true"}, "nobody")
	piped, err := p.Feed(strings.NewReader(strings.Repeat("x", 5<<20)), "paddock", "exec", "-i", name, "--", "wc", "-c")
	p.check(err)
	equal(t, "bytes piped in", strings.TrimSpace(piped), fmt.Sprint(5<<20))

	tool := p.start(strings.NewReader(`{"command": "echo approved"}`), "paddock", "tool", name, "exec")
	card := p.local.awaitApproval(name)
	equal(t, "the card's location", card.Location, remoteName)
	_, err = p.local.client().At(card.Location).Answer(context.Background(), card.ID, api.Answer{Verdict: api.Allow})
	p.check(err)
	equal(t, "the tool's status", tool.status(), 0)
	contains(t, tool.stdout.String(), `approved\n`)

	transport := &mcp.CommandTransport{Command: p.Command(t.Context(), "paddock", "mcp", name)}
	outside, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	p.check(err)
	defer outside.Close()
	p.sh(name, "echo over MCP > note")
	read, err := outside.CallTool(t.Context(), &mcp.CallToolParams{Name: "read", Arguments: api.ReadArgs{Path: "note"}})
	p.check(err)
	contains(t, read.Content[0].(*mcp.TextContent).Text, "over MCP")

	p.start(nil, "paddock", "exec", name, "--", "node", "-e", `require("http").createServer((q, r) => q.pipe(r)).listen(4711, "127.0.0.1")`)
	var port api.Port
	p.await("the port", func(state api.State) bool {
		if at := slices.IndexFunc(state.Sandboxes, func(s api.Sandbox) bool { return s.Name == name && len(s.Ports) > 0 }); at >= 0 {
			port = state.Sandboxes[at].Ports[0]
		}
		return port.HostPort != 0
	})
	sent := strings.Repeat("there and back ", 200_000)
	response, err := http.Post(port.URL, "text/plain", strings.NewReader(sent))
	p.check(err)
	defer response.Body.Close()
	echoed, err := io.ReadAll(response.Body)
	p.check(err)
	equal(t, "the echo is whole", string(echoed) == sent, true)
}

// The device has no engine and no sandbox, so a command that missed the remote would fail, or leave something here.
func TestEveryCommandCanBeAimedAtARemote(t *testing.T) {
	t.Parallel()
	p := overSSH(atServer(t))
	name := p.create()
	p.hostShell(p.Path("user"), "echo there and back > sent; echo FAR=made-up-key-for-far-away > far.env")
	for _, c := range []struct{ command, says string }{
		{"doctor", "Podman"}, {"doctor --report", "@: running"}, {"engine", "odman"}, {"ls", "@"},
		{"set @ --pids 300 --approval allowlist", ""}, {"disk @", ""},
		{"files put @ sent", ""}, {"files ls @", "sent"}, {"files get @ sent back", ""}, {"checkpoint @", ""}, {"checkpoints @", ""},
		{"exec @ -- rm sent", ""}, {"changes @", "sent"}, {"diff @", "-there and back"}, {"undo @ --yes", ""},
		{"exec @ -- cat sent", "there and back"},
		{"net deny @ far.example", ""}, {"net rules @", "far.example"}, {"net rm @ far.example", ""}, {"net log @", ""}, {"ports @", ""},
		{"policy deny far --sandbox @", ""}, {"policy ls", "far"}, {"approvals", ""}, {"activity @", ""},
		{"secret import far.env --env FAR --host far.example --sandbox @", ""}, {"secret ls", "FAR"}, {"secret revoke far @", ""},
		{"secret rm far", ""},
		{"storage", "@"}, {"stop @", ""}, {"start @", ""},
	} {
		contains(t, p.paddock(strings.Fields(strings.ReplaceAll(c.command, "@", name))...), strings.ReplaceAll(c.says, "@", name))
	}
	equal(t, "the file that came back", p.hostShell(p.Path("user"), "cat back"), "there and back")
	equal(t, "the cap there", p.owner.sandbox(name).Limits.Pids.Value, 300)
	equal(t, "what is here",
		p.local.paddock("ls", "--json")+p.local.paddock("policy", "ls", "--json")+p.local.paddock("secret", "ls", "--json"), "[][][]")
	for _, own := range []string{"serve", "quit", "ui", "pair", "devices"} {
		p.fails(2, []string{own}, "takes no --remote")
	}
	p.local.fails(1, []string{"--remote", "nowhere", "ls"}, "no remote named")
	p.fails(1, []string{"start", "nobody"}, "`paddock --remote tower ls`")
}

func TestADownloadOnAServerShowsItsProgress(t *testing.T) {
	t.Parallel()
	small, err := rig.StartSmallRegistry()
	if err != nil {
		t.Fatal(err)
	}
	defer small.Close()
	owner := newcomer(t)
	owner.check(owner.AllowRegistry(small.Address))
	p := overSSH(owner)
	small.Set(rig.Slow)
	creating := p.start(nil, "paddock", "create", "pulled", "--image", small.Image)
	p.local.await("the download", func(state api.State) bool {
		return slices.ContainsFunc(state.Jobs, func(job api.Job) bool {
			return job.Location == remoteName && job.Download != nil && job.Download.Bytes > 0
		})
	})
	small.Set(rig.Fast)
	equal(t, "status: "+creating.stderr.String(), creating.status(), 0)
	contains(t, creating.stderr.String(), "Download")
}
