package scenario

import (
	"os"
	"testing"

	"paddock/backend/api"
	"paddock/backend/store"
)

func TestASetUpGoesToARemoteAndNeverBack(t *testing.T) {
	t.Parallel()
	p := paired(t)
	p.keepAtHome(map[string]string{
		".claude/CLAUDE.md": "mine", ".claude/skills/s/run": "#!/bin/sh\r\necho ran\r\n", ".claude/.credentials.json": "login",
		".claude/settings.json": `{"model": "large", "env": {"ANTHROPIC_API_KEY": "made-up"}}`,
	})
	p.fails(2, []string{"create", "none", "--bring", "all"}, "name an agent")
	p.fails(2, []string{"create", "none", "--agent", "claude", "--bring", "keys"}, "instructions,skills,settings")
	name := p.create("--agent", "claude", "--image", store.DefaultBaseImage, "--bring", "instructions")
	equal(t, "what was chosen", p.sh(name, "cd ~/.claude; ls -A; cat CLAUDE.md"), "CLAUDE.md\nmine")

	p.sh(name, `cd ~/.claude; echo edited > CLAUDE.md; echo '{"theme": "dark"}' > settings.json`)
	contains(t, p.paddock("agent", "bring", name, "--dry-run"), "~/.claude/skills/s/run")
	brought := data[api.Dotfiles](p.person, "agent", "bring", name)
	contains(t, brought.Omitted[0].Reason, "stay on this computer: env")
	equal(t, "the set-up", p.sh(name, "cd ~/.claude; ls -A; skills/s/run; tr -d ' \n' < settings.json"),
		"CLAUDE.md\nsettings.json\nskills\nran\n"+`{"model":"large","theme":"dark"}`)
	equal(t, "what it replaced", p.sh(name, "cat "+brought.Backup+"/.claude/CLAUDE.md"), "edited")
	inOriginal, err := os.ReadFile(p.Path("user/.claude/CLAUDE.md"))
	p.check(err)
	equal(t, "the computer's own", string(inOriginal), "mine")
}
