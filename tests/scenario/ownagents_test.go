package scenario

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The install steps are the definition's own here. Those for npm make the other agents' fixtures.
func TestAnAgentOfOnesOwnIsInstalledAndUpdated(t *testing.T) {
	t.Parallel()
	p := on(t, "rootless")
	catalog, err := p.client().Agents(t.Context(), "")
	p.check(err)
	define := func(name, text string) {
		_, err := p.Feed(strings.NewReader(text), "sh", "-c", `mkdir -p "${0%/*}" && cat > "$0"`, filepath.Join(catalog.Folder, "mine", name))
		p.check(err)
	}
	t.Cleanup(func() { p.check(os.RemoveAll(catalog.Folder)) })
	define("agent.json", "{\n\"command\": [\"mine\"],\n}")
	p.fails(125, []string{"run", "mine"}, filepath.Join(catalog.Folder, "mine"), "Line 3")
	p.fails(2, []string{"run", "nobody"}, "no agent named", "codex or gemini")

	define("etc/mine/hook", "{{guest}} hook")
	define("agent.json", `{"title": "Mine", "command": ["mine"], "version": "mine", "notes": "mine/NOTES.md", "install": [{"title": "Write it",
		"run": "[ \"$AGENT_VERSION\" != 6.6 ] || { echo no such release; exit 1; }; `+
		`printf '#!/bin/sh\\necho %s' ${AGENT_VERSION:-1.0} > /usr/local/bin/mine; chmod +x /usr/local/bin/mine"}]}`)
	name := p.create("--agent", "mine")
	equal(t, "the first version", p.paddock("run", "mine", "--name", name), "1.0")
	contains(t, p.paddock("agent", "ls"), "Mine", "1.0", "not checked")
	contains(t, p.sh(name, "cat /etc/mine/*; sudo touch /etc/mine/hook 2>&1; true"), "/.paddock/guest hook",
		"Paddock sandbox "+name, "Read-only")

	p.sh(name, "echo login > ~/login; sudo touch /opt/package")
	p.fails(1, []string{"agent", "update", "mine", "--sandbox", name, "--version", "6.6"}, "no such release")
	contains(t, p.paddock("agent", "update", "mine", "--sandbox", name, "--version", "2.0"), "Mine 2.0")
	equal(t, "after the update", p.sh(name, "mine; cat ~/login; ls /opt"), "2.0\nlogin\npackage")
}
