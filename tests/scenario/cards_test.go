package scenario

import (
	"path/filepath"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/guest/vt"
)

// picture is what a terminal shows now, after all that it has been sent.
func (s *screen) picture() string {
	display := vt.NewDisplay(api.Size{Cols: 120, Rows: 40}, func(string) {})
	_, _ = display.Write([]byte(s.output.String()))
	return display.LastWords(40)
}

func (s *screen) showsNow(text string, want bool) {
	s.p.t.Helper()
	defer func() {
		if s.p.t.Failed() {
			s.p.t.Logf("the terminal shows: %s", s.picture())
		}
	}()
	eventually(s.p.t, "a change about "+text, func() bool { return strings.Contains(s.picture(), text) == want })
}

// strikes presses keys one by one, each when the card has been drawn again for the last.
func (s *screen) strikes(keys string) {
	for _, key := range keys {
		before := len(s.output.String())
		s.press(string(key))
		eventually(s.p.t, "the key to show", func() bool { return len(s.output.String()) > before })
	}
}

func (s *screen) answers(card api.Approval, line string) {
	s.p.t.Helper()
	s.showsNow(card.ID, true)
	s.showsNow(`Press Ctrl-\ to answer`, true)
	s.press("\x1c")
	s.showsNow("Allow? y(es)", true)
	s.strikes(line + "\r")
	s.showsNow(card.ID, false)
}

func (s *screen) putsOff(card api.Approval) {
	s.p.t.Helper()
	s.showsNow(card.ID, true)
	s.press("\x1b")
	s.showsNow(card.ID, false)
}

func TestCardsAreAnsweredWhereClaudeCodeRuns(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	folder := p.folder("shop")
	name := p.create(folder, "--agent", "claude", "--approval", "allowlist", "--allow", "curl *", "--allow", "sh */hook")
	p.sh(name, `mkdir -p .claude ~/.claude
		echo '{"statusLine": {"type": "command", "command": "sh /tmp/hook"}}' > ~/.claude/settings.json
		echo 'echo own-status-$((6*7))' > /tmp/hook
		echo 'grep -o hook_event_name.:.[A-Za-z]* >> $CLAUDE_PROJECT_DIR/events' > .claude/hook
		hook='[{"hooks": [{"type": "command", "command": "sh $CLAUDE_PROJECT_DIR/.claude/hook"}]}]'
		echo "{\"hooks\": {\"SessionStart\": $hook, \"PostToolUse\": $hook, \"Stop\": $hook}}" > .claude/settings.json`)
	terminal := p.inTerminal("attach", name)
	terminal.shows("bypass permissions on")
	ask := func(command string) api.Approval {
		terminal.press("\x1b[200~run `" + command + "`\x1b[201~")
		terminal.showsNow(command, true)
		terminal.press("\r")
		return p.awaitApproval(name)
	}

	card := ask("touch made")
	terminal.putsOff(card)
	terminal.showsNow("bypass permissions on", true)
	terminal.press("\x1c")
	terminal.answers(card, "w\ra")
	p.awaitAgent(name, api.AgentFinished)
	equal(t, "made", exists(filepath.Join(folder, "made")), true)
	contains(t, p.sh(name, "cat events"), "SessionStart", "PostToolUse", "Stop")
	contains(t, p.paddock("policy", "ls"), card.Offers[0].Choices[1].Pattern)

	terminal.answers(ask("rm made"), "n keepsake")
	terminal.showsNow("The user denied this: keepsake", true)
	p.awaitAgent(name, api.AgentFinished)

	terminal.answers(ask("curl -s http://unknown.test/"), "never")
	p.awaitAgent(name, api.AgentFinished)
	contains(t, p.paddock("net", "ls", name), "unknown.test")

	card = ask("mv made moved")
	terminal.showsNow(card.ID, true)
	p.fails(2, []string{"approve"}, "name a request's ID")
	p.paddock("approve", card.ID)
	terminal.showsNow(card.ID, false)
	p.awaitAgent(name, api.AgentFinished)
	for _, text := range []string{"keepsake", "mv made moved", "own-status-42", "bypass permissions on"} {
		terminal.showsNow(text, true)
	}
	terminal.detach()
}

func TestApproveAndDenyAskAboutEachRequest(t *testing.T) {
	t.Parallel()
	p := withoutEngine(t)
	name := p.create("--isolation", "host")
	first := p.tool(name, "exec", `{"command": "echo first"}`)
	p.awaitApproval(name)
	second := p.tool(name, "exec", `{"command": "echo second"}`)
	eventually(t, "both cards", func() bool { return len(p.cards(name)) == 2 })

	terminal := p.inTerminal("approve")
	terminal.shows("echo first")
	terminal.press("\r")
	terminal.shows("echo second")
	terminal.press("y\r")
	p.check(<-terminal.ended)
	equal(t, "the second's output", result[api.ExecResult](t, second).Stdout, "second\n")

	terminal = p.inTerminal("deny", "--reason", "keepsake")
	terminal.shows("Deny it?")
	terminal.press("y\r")
	p.check(<-terminal.ended)
	first.status()
	contains(t, first.stdout.String()+first.stderr.String(), "keepsake")
	p.inTerminal("approve").shows("Nothing is waiting.")
}
