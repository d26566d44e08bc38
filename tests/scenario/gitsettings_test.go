package scenario

import (
	"path/filepath"
	"testing"

	"paddock/tests/rig"
)

// withGitSettings gives the repositories below a folder settings of their own, by way of an includeIf. It leaves other tests' alone.
func (p person) withGitSettings(top string) {
	p.inOwnShell(top, `echo .env.local > ignore; put() { git config -f work.inc "$@"; }
		put user.name Work; put user.email work@example.com; put core.autocrlf true; put core.excludesFile "$PWD/ignore"
		put http.extraHeader 'Authorization: Bearer KEY-header'; put url.https://KEY-url@example.com/.insteadOf https://example.com/
		put commit.gpgsign true; git config --global "includeIf.gitdir:$PWD/.path" "$PWD/work.inc"`)
}

func TestGitInsideDoesWhatGitOutsideWould(t *testing.T) {
	t.Parallel()
	p := on(t, "rootful")
	live := p.folder("shop [1]")
	top := filepath.Dir(live)
	copied, tools := filepath.Join(top, "art"), filepath.Join(top, "tools")
	program, err := rig.GitLFS()
	p.check(err)
	p.withGitSettings(top)
	withLFS := `export PATH="` + tools + `:$PATH"
		git() { command git -c commit.gpgsign=false -c filter.lfs.process='git-lfs filter-process' "$@"; }; `
	p.inOwnShell(top, withLFS+"mkdir art tools; cp "+program+` tools; for r in shop* art; do (cd "$r"; git init -qb main
		printf 'one\r\n' > text; echo '*.bin filter=lfs -text' > .gitattributes; echo first > big.bin; git add .; git commit -qm first) done`)
	p.inOwnShell(live, "git config core.hooksPath .husky; mkdir .husky; echo .husky >> .git/info/exclude")
	name := p.create(live, copied+":copy", tools+":ro")

	// First without git-lfs.
	const pointer = "version https://git-lfs.github.com/spec/v1"
	for _, folder := range []string{live, copied} {
		equal(t, "git in "+folder, p.sh(name, `set -e; cd "`+folder+`"; touch text big.bin; git status -s; touch .env.local
			printf 'two\r\n' >> text; git add -A; git commit -qm work; git show --format=%ae --name-only; git cat-file -s HEAD:text
			git show HEAD:big.bin | head -1; rm big.bin; git checkout-index -u big.bin; cat big.bin; rm .env.local`),
			"work@example.com\n\ntext\n8\n"+pointer+"\nfirst")
	}
	equal(t, "credentials", p.sh(name, "{ git config -l; cat /.paddock/git/*; } | grep -c KEY- || true"), "0")
	contains(t, p.sh(name, "echo second > big.bin; ! git commit -qam whole 2>&1"), "big.bin belongs in Git LFS", "install git-lfs")
	equal(t, "another owner's repository", p.sh(name, "sudo git init -q /tmp/root; git -C /tmp/root status -s 2>&1"), "")

	for _, folder := range []string{live, copied} {
		equal(t, "with git-lfs", p.sh(name, `set -e; cd "`+folder+`"; PATH="`+tools+`:$PATH"; git lfs install >/dev/null
			echo second > big.bin; git commit -qam second; git show HEAD:big.bin | head -1; echo third > big.bin; git commit -qam third`), pointer)
	}
	equal(t, "cards", len(p.cards(name)), 0)
	p.fails(1, []string{"rm", name}, "not applied", "third")
	p.paddock("apply", name, "--yes")
	equal(t, "content that only a commit holds",
		p.inOwnShell(copied, withLFS+"git show paddock/"+name+"/main~:big.bin | git lfs smudge"), "second")

	p.sh(name, `printf '#!/bin/sh\necho checked\n' > .husky/pre-commit`)
	card := p.gitCard(live + "/.husky/pre-commit")
	commit := `PATH="` + tools + `:$PATH" git commit -q --allow-empty -m next 2>&1`
	contains(t, p.sh(name, "! "+commit), "set aside", live+"/.husky/pre-commit")
	equal(t, "hooks in another repository", p.sh(name, "git -C "+copied+" rev-parse --git-path hooks"), ".git/hooks")
	p.paddock("approve", card.ID)
	equal(t, "once allowed", p.sh(name, commit), "checked")
}
