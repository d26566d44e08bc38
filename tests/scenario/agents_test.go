package scenario

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/tests/rig"
)

// terminalAgent is how a test tells one agent from the others.
type terminalAgent struct {
	id, title string
	// ready shows once it takes a prompt.
	ready string
	// It is given the model's key in keyEnv, and its address in urlEnv. The computer has Anthropic's already.
	keyEnv, urlEnv, urlPath string
	// insist is for one that takes only a second Esc, soon after the first.
	insist bool
	// The person's own set-up lies in home, and has these instructions and settings.
	home, instructions, settings, setting string
}

var terminalAgents = []terminalAgent{
	{
		id: "claude", title: "Claude Code", ready: "bypass permissions on",
		home: ".claude", instructions: "CLAUDE.md", settings: "settings.json", setting: `{"language": "motto-setting"}`,
	},
	{
		id: "codex", title: "Codex", ready: "YOLO", keyEnv: "OPENAI_API_KEY", urlEnv: "OPENAI_BASE_URL", urlPath: "/v1",
		home: ".codex", instructions: "AGENTS.md", settings: "config.toml", setting: `developer_instructions = "motto-setting"`,
	},
	{
		id: "gemini", title: "Gemini CLI", ready: "Type your message", keyEnv: "GEMINI_API_KEY", urlEnv: "GOOGLE_GEMINI_BASE_URL",
		home: ".gemini", instructions: "GEMINI.md",
	},
	{id: "opencode", title: "OpenCode", ready: "Ask anything", insist: true, home: ".config/opencode", instructions: "AGENTS.md"},
}

// keepAtHome writes files into the person's home until the test ends.
func (p person) keepAtHome(files map[string]string) {
	p.t.Helper()
	for name, text := range files {
		file := p.Path("user/" + name)
		_, err := p.Feed(strings.NewReader(text), "sh", "-c", `mkdir -p "${0%/*}" && cat > "$0"`, file)
		p.check(err)
		p.t.Cleanup(func() { p.check(os.Remove(file)) })
	}
}

// ownSetUp gives the person a set-up of that agent, and returns the words by which a model would know it.
func (p person) ownSetUp(a terminalAgent) (mottos []string) {
	mottos = []string{"motto-instructions", "motto-" + a.id + "skill"}
	files := map[string]string{
		a.home + "/" + a.instructions:                 mottos[0],
		a.home + "/skills/" + mottos[1] + "/SKILL.md": "---\nname: " + mottos[1] + "\ndescription: " + mottos[1] + "\n---\nBe brief.\n",
	}
	if a.settings != "" {
		files[a.home+"/"+a.settings], mottos = a.setting, append(mottos, "motto-setting")
	}
	p.keepAtHome(files)
	return mottos
}

// sandboxOf makes a sandbox for an agent. All but Claude Code come from the cache, by a shared folder.
func (p person) sandboxOf(a terminalAgent, folder string, flags ...string) string {
	p.t.Helper()
	flags = append(flags, folder, "--agent", a.id)
	if a.id != "claude" {
		installed, err := p.InstalledAgent(a.id)
		p.check(err)
		image := strings.Fields(p.podman("images", "--filter", "reference=*/claude", "--format", "{{.Repository}}"))[0]
		flags = append(flags, installed+":ro", "--share-deps", "--image", image, "--env", "PATH="+installed+"/bin:/usr/local/bin:/usr/bin:/bin")
	}
	return p.create(flags...)
}

func (p person) giveKey(a terminalAgent, name string) {
	p.t.Helper()
	if a.keyEnv != "" {
		address, _ := url.Parse(model.URL)
		host := "host.paddock.internal:" + address.Port()
		_, err := p.Feed(strings.NewReader(rig.ModelKey), "paddock", "secret", "set", name, "--env", a.keyEnv, "--host", host, "--sandbox", name)
		p.check(err)
		p.t.Cleanup(func() { p.paddock("secret", "rm", name) })
		p.paddock("set", name, "--env", a.urlEnv+"=http://"+host+a.urlPath)
	}
}

func (p person) awaitAgent(name string, want api.AgentState) {
	p.t.Helper()
	p.await(name+"'s agent to be "+string(want), func(state api.State) bool {
		return slices.ContainsFunc(state.Sandboxes, func(s api.Sandbox) bool {
			return s.Name == name && s.AgentStatus != nil && s.AgentStatus.State == want
		})
	})
}

func TestEachAgentWorksUnderTheRules(t *testing.T) {
	t.Parallel()
	for _, a := range terminalAgents {
		t.Run(a.id, func(t *testing.T) {
			t.Parallel()
			p := on(t, "rootless")
			folder := p.folder("Shop Front")
			name := p.sandboxOf(a, folder, "--approval", "allowlist", "--allow", "touch *")
			p.giveKey(a, name)
			mottos := p.ownSetUp(a)
			terminal := p.inTerminal("run", a.id, folder, "--name", name, "--bring", "all")
			terminal.shows(a.ready)
			defer func() {
				if t.Failed() {
					t.Logf("the terminal showed: %q", terminal.output.String())
				}
			}()
			prompts := 0
			submit := func(prompt string, taken func() bool) {
				prompts++
				mark := fmt.Sprintf("#%dq", prompts)
				terminal.press("\x1b[200~" + prompt + " " + mark + "\x1b[201~")
				terminal.shows(mark)
				// Gemini CLI takes an Enter that it reads soon after a paste for part of that.
				var pressed time.Time
				eventually(t, "the prompt to be taken", func() bool {
					if time.Since(pressed) > 2*time.Second {
						terminal.press("\r")
						pressed = time.Now()
					}
					time.Sleep(100 * time.Millisecond)
					return taken()
				})
			}
			ask := func(prompt string) {
				before := fmt.Sprint(p.sandbox(name).AgentStatus)
				submit(prompt, func() bool { return fmt.Sprint(p.sandbox(name).AgentStatus) != before })
			}
			interrupt := func() {
				terminal.press("\x1b")
				eventually(t, "Esc to end the turn", func() bool {
					busy := p.sandbox(name).AgentStatus.Busy()
					if busy && a.insist {
						terminal.press("\x1b")
					}
					return !busy
				})
				equal(t, "the outcome after Esc", p.sandbox(name).AgentStatus.Outcome, api.AgentInterrupted)
			}

			ask("run `touch allowed.txt`")
			p.awaitAgent(name, api.AgentFinished)
			equal(t, "changes", p.changed(name), "added allowed.txt")
			taken := data[[]api.Checkpoint](p, "checkpoints", name)
			equal(t, "the last checkpoint", taken[0].Kind, api.AtTurnEnd)
			equal(t, "the one before the turn", taken[len(taken)-2].Kind, api.AtTurnStart)
			contains(t, taken[len(taken)-2].Label, "touch allowed.txt")

			ask("run `rm allowed.txt`")
			card := p.awaitApproval(name)
			equal(t, "the card", fmt.Sprint(card.Requester, ": ", card.Subject, " in ", card.Cwd), a.title+": rm allowed.txt in "+folder)
			contains(t, p.paddock("ls"), a.id+", waiting for you")
			p.paddock("deny", card.ID, "--reason", "keepsake")
			terminal.shows("keepsake")
			p.awaitAgent(name, api.AgentFinished)

			ask("run `rm -f allowed.txt`")
			terminal.putsOff(p.awaitApproval(name))
			interrupt()
			eventually(t, "the card to be withdrawn", func() bool { return len(p.cards(name)) == 0 })

			ask("please hang")
			p.awaitAgent(name, api.AgentWorking)
			interrupt()

			ask("please fail")
			terminal.shows("scripted-failure")
			p.waits(name, 1, "failed", "scripted-failure")

			p.paddock("set", name, "--share-deps", "--yes") // which restarts it
			terminal = p.inTerminal("run", a.id, folder, "--name", name)
			terminal.shows("keepsake")
			ask("please recall")
			eventually(t, "what it recalls", func() bool { return exists(filepath.Join(folder, "recalled")) })
			p.awaitAgent(name, api.AgentFinished)
			for _, told := range append(mottos, name) {
				equal(t, "the model heard of "+told, exists(filepath.Join(folder, told)), true)
			}

			// Its hook now reaches nobody, and the rules would have allowed this.
			p.sh(name, "sudo rm /run/paddock/gate.sock")
			submit("run `touch unasked.txt`", func() bool { return strings.Contains(terminal.output.String(), "approved") })
			equal(t, "it ran unasked", exists(filepath.Join(folder, "unasked.txt")), false)
			equal(t, "the file is there", exists(filepath.Join(folder, "allowed.txt")), true)
			equal(t, "cards", fmt.Sprint(p.cards(name)), "[]")
		})
	}
}
