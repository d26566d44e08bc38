package scenario

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/creack/pty"

	"paddock/backend/api"
	"paddock/tests/rig"
)

// screen is paddock in a terminal.
type screen struct {
	p      person
	keys   *os.File
	output transcript
	ended  chan error
}

func (p person) inTerminal(args ...string) *screen {
	p.t.Helper()
	cmd := p.Command(p.t.Context(), "paddock", args...)
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty = true, true
	keys, err := pty.StartWithAttrs(cmd, &pty.Winsize{Cols: 120, Rows: 40}, cmd.SysProcAttr)
	p.check(err)
	s := &screen{p: p, keys: keys, ended: make(chan error, 1)}
	go func() {
		_, _ = keys.WriteTo(&s.output)
		s.ended <- cmd.Wait()
		keys.Close()
	}()
	return s
}

func (s *screen) press(keys string) {
	_, err := s.keys.WriteString(keys)
	s.p.check(err)
}

// decoration includes the line that says what a slow command waits for, which is erased again.
var decoration = regexp.MustCompile(`[A-Z][a-z ]+… \w+\x1b\[K|\x1b\[[0-9;?<>=]*[a-zA-Z]|\s`)

// shows waits for text, however the program spaces and colours it.
func (s *screen) shows(text string) {
	s.p.t.Helper()
	defer func() {
		if s.p.t.Failed() {
			s.p.t.Logf("the terminal showed: %q", s.output.String())
		}
	}()
	searched := 0
	eventually(s.p.t, text, func() bool {
		shown := s.output.String()
		grown := len(shown) > searched
		searched = len(shown)
		return grown && strings.Contains(decoration.ReplaceAllString(shown, ""), decoration.ReplaceAllString(text, ""))
	})
}

func TestClaudeCodeAsksBeforeItRuns(t *testing.T) {
	p := on(t, "rootless")
	folder := p.folder("Shop Front")
	const name = "shop-front"
	p.removeLater(name)

	terminal := p.inTerminal("run", "claude", folder, "--approval", "approval-always")
	terminal.shows("bypass permissions on")
	terminal.press("\x1b[200~run `echo hello > made.txt; echo wrote-$((6*7))`\x1b[201~")
	terminal.shows("wrote-$((6*7))")
	terminal.press("\r")
	asked := p.awaitApproval(name)
	equal(t, "subject", asked.Subject, "echo hello > made.txt; echo wrote-$((6*7))")
	equal(t, "folder", asked.Cwd, folder)
	equal(t, "requester", asked.Requester, "Claude Code")

	// The question outlives the service, and so do the agent and its terminal.
	agent := p.sh(name, "pgrep -o claude")
	p.killService()
	asked = p.awaitApproval(name)
	equal(t, "ran unasked", exists(filepath.Join(folder, "made.txt")), false)
	p.paddock("approve", asked.ID)
	terminal.shows("The tool said: wrote-42")
	equal(t, "owner", owner(t, filepath.Join(folder, "made.txt")), p.UID)
	p.fails(1, []string{"deny", asked.ID}, "answered or withdrawn")

	terminal.press("\x1d")
	p.check(<-terminal.ended)
	terminal = p.inTerminal("run", "claude", folder)
	terminal.shows("The tool said: wrote-42")
	terminal.press("\x1d")
	p.check(<-terminal.ended)
	// Also once a long-running spinner has pushed all that out of the scrollback.
	p.sh(name, `yes "$(printf '\033[H.')" | head -c 2000000 | sudo tee "/dev/$(ps -o tty= -p `+agent+`)" >/dev/null`)
	p.inTerminal("run", "claude", folder).shows("The tool said: wrote-42")
	equal(t, "the agent's process", p.sh(name, "pgrep -o claude"), agent)

	once := p.start(nil, "paddock", "run", "claude", folder, "--", "-p", "run `rm made.txt`")
	p.paddock("deny", p.awaitApproval(name).ID, "--reason", "I still need it")
	equal(t, "status", once.status(), 0)
	contains(t, once.stdout.String(), "The tool said:", "I still need it")
	equal(t, "the file is there", exists(filepath.Join(folder, "made.txt")), true)
	for _, traffic := range data[[]api.Traffic](p, "net", "log", name) {
		equal(t, "a host that it wanted", traffic.Host, "host.paddock.internal")
	}
	equal(t, "sandboxes", len(data[[]api.Sandbox](p, "ls")), 1)
}

// The client is the real Claude Code, on the computer, and the server is `paddock mcp`.
func TestClaudeCodeUsesTheToolsOverMCP(t *testing.T) {
	p := on(t, "rootless")
	folder := p.folder("shop")
	name := p.create(folder, "--approval", "allowlist")
	p.sh(name, `cp "$(readlink -f "$(command -v claude)")" claude`)

	config, _ := json.Marshal(map[string]any{
		"mcpServers": map[string]any{"paddock": map[string]any{"command": p.Path("bin/paddock"), "args": []string{"mcp", name}}},
	})
	claude := func(prompt string) *running {
		return p.start(nil, "env", "ANTHROPIC_BASE_URL="+model.URL, "ANTHROPIC_API_KEY="+rig.ModelKey,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			// Whatever else it tries goes to a closed port.
			"HTTPS_PROXY=http://127.0.0.1:1", "https_proxy=http://127.0.0.1:1", "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1",
			filepath.Join(folder, "claude"), "-p", prompt, "--mcp-config", string(config), "--allowedTools", "mcp__paddock")
	}
	wrote := claude(`call mcp__paddock__write {"path": "note.txt", "content": "from MCP"}`)
	equal(t, "status", wrote.status(), 0)
	contains(t, wrote.stdout.String(), `"success":true`)

	ran := claude(`call mcp__paddock__exec {"command": "cat note.txt; hostname"}`)
	asked := p.awaitApproval(name)
	equal(t, "requester", asked.Requester, "An MCP client")
	_, err := p.client().Answer(context.Background(), asked.ID, api.Answer{Verdict: api.Allow})
	p.check(err)
	equal(t, "status", ran.status(), 0)
	contains(t, ran.stdout.String(), "from MCP"+name)
}
