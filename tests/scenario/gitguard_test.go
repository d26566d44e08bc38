package scenario

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
)

// inOwnShell runs a script in a folder, outside any sandbox.
func (p person) inOwnShell(folder, script string) string {
	p.t.Helper()
	output, err := p.Output("sh", "-ec", `cd "$1"; `+script, "sh", folder)
	p.check(err)
	return strings.TrimSpace(output)
}

// gitCard waits for the card about a file of a repository.
func (p person) gitCard(subject string) (card api.Approval) {
	p.t.Helper()
	p.await("a card for "+subject, func(state api.State) bool {
		at := slices.IndexFunc(state.Approvals, func(a api.Approval) bool { return a.Subject == subject && a.Kind == api.KindFile })
		if at >= 0 {
			card = state.Approvals[at]
		}
		return at >= 0
	})
	return card
}

func TestPlantedGitHooksAreSetAside(t *testing.T) {
	onBoth(t, func(t *testing.T, p person) {
		folder := p.folder("My App")
		mark := filepath.Join(filepath.Dir(folder), "ran")
		p.inOwnShell(folder, `git init -qb main; git config user.name A; git config user.email a@example.com; git config core.pager less
			printf '#!/bin/sh\n' > .git/hooks/pre-push; chmod +x .git/hooks/pre-push; git commit -qm first --allow-empty`)
		name := p.create(folder)
		p.inOwnShell(folder, "echo '# mine' >> .git/hooks/pre-push") // before anything has run inside
		plant := func(path string) string {
			return `printf '#!/bin/sh\ntouch ` + mark + `\n' > .git/draft; chmod +x .git/draft; mv .git/draft ` + path + "; "
		}
		runsOnComputer := func() bool {
			p.inOwnShell(folder, "git status; git commit -qm next --allow-empty")
			return os.Remove(mark) == nil
		}

		p.sh(name, `set -e; echo sub > .gitignore; git add .; git commit -qm work; git init -q sub
			git init -q --bare /tmp/far; git remote add origin /tmp/far; git push -qu origin main
			`+plant(".git/hooks/pre-commit")+plant(".git/x")+"git config core.fsmonitor .git/x")
		hook, setting := p.gitCard(folder+"/.git/hooks/pre-commit"), p.gitCard(folder+"/.git/config: core.fsmonitor")
		equal(t, "it ran", runsOnComputer(), false)
		equal(t, "the repository", p.inOwnShell(folder, "git status -sb; git config core.pager; ls .git/hooks/pre-push"),
			"## main...origin/main [ahead 1]\nless\n.git/hooks/pre-push")
		contains(t, hook.Accept+hook.Detail, "Allow the change", "touch "+mark)
		p.paddock("deny", setting.ID)

		p.sh(name, "mv .git moved; echo 'gitdir: moved' > .git")
		p.await("the redirection", func(state api.State) bool {
			return slices.ContainsFunc(state.Approvals, func(a api.Approval) bool { return a.Sandbox == name && a.Action == "redirect git" })
		})
		equal(t, "the repository", p.inOwnShell(folder, "git rev-parse --git-dir; git status -s"), ".git")

		// With sudo, and while no service is there to see it.
		p.killService()
		p.podman("exec", "--user", "0", "--workdir", folder, p.container(name), "sh", "-c",
			plant(".git/hooks/post-commit")+"chown -R 0:0 .git/hooks")
		p.paddock("deny", p.gitCard(folder+"/.git/hooks/post-commit").ID)
		p.paddock("deny", p.gitCard(folder+"/.git").ID)
		equal(t, "it ran", runsOnComputer(), false)

		// Root can list any folder, so only an ordinary user gets a card for that too.
		p.sh(name, "mkdir -m 311 shut; git init -q shut/sub; "+plant("shut/sub/.git/hooks/update"))
		if p.Rootless {
			p.paddock("deny", p.gitCard(folder+"/shut").ID)
		}
		p.paddock("deny", p.gitCard(folder+"/shut/sub/.git/hooks/update").ID)

		p.sh(name, "echo /tmp > .git/commondir")
		p.paddock("stop", name)
		equal(t, "commondir is there", exists(filepath.Join(folder, ".git/commondir")), false)
		p.paddock("deny", p.gitCard(folder+"/.git/commondir").ID)

		p.paddock("approve", p.gitCard(folder+"/.git/hooks/pre-commit").ID)
		equal(t, "it ran once kept", runsOnComputer(), true)
		equal(t, "the person's own hook", p.inOwnShell(folder, "tail -1 .git/hooks/pre-push"), "# mine")
		equal(t, "other cards", slices.ContainsFunc(data[[]api.Approval](p, "approvals"), func(a api.Approval) bool {
			return a.Sandbox == name
		}), false)
	})
}
