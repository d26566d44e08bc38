//go:build unix

package guard

import (
	"testing"

	"paddock/backend/api"
)

const (
	commit    = "git commit --allow-empty -m next"
	submodule = "git init -q ~/lib; git -C ~/lib commit -q --allow-empty -m lib; git submodule -q add ~/lib lib; git commit -qm lib; "
)

// Each plant is shown to be real: after Keep, the same git command does run it.
func TestWhatIsPlantedRunsOnlyOnceKept(t *testing.T) {
	for name, c := range map[string]struct {
		before, plant, trigger string
		cards                  []string
	}{
		"new hook":     {"", "evil .git/hooks/pre-commit", commit, []string{".git/hooks/pre-commit"}},
		"changed hook": {"mine .git/hooks/pre-commit", "evil .git/hooks/pre-commit", commit, []string{".git/hooks/pre-commit"}},
		"hook switched on": {"evil .git/hooks/pre-commit; chmod -x .git/hooks/pre-commit",
			"chmod +x .git/hooks/pre-commit", commit, []string{".git/hooks/pre-commit"}},
		"hook by hard link": {"mine .git/hooks/pre-commit; ln .git/hooks/pre-commit twin",
			"evil twin", commit, []string{".git/hooks/pre-commit"}},
		"hook as a link": {"", "evil x; ln -s ../../x .git/hooks/pre-commit", commit, []string{".git/hooks/pre-commit"}},
		"linked hook's target": {"mine tools/check; ln -s ../../tools/check .git/hooks/pre-commit",
			"evil tools/check", commit, []string{"tools/check"}},
		"hook's helper": {"printf '#!/bin/sh\nfor f in $0.d/*; do $f; done' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit",
			"evil .git/hooks/pre-commit.d/1", commit, []string{".git/hooks/pre-commit.d/1"}},
		"big hook": {"", "evil .git/hooks/pre-commit; echo exit >> .git/hooks/pre-commit; truncate -s 50G .git/hooks/pre-commit",
			commit, []string{".git/hooks/pre-commit"}},
		"read-only hooks": {"", "evil .git/hooks/pre-commit; chmod 555 .git/hooks",
			"chmod 755 .git/hooks; " + commit, []string{".git/hooks/pre-commit"}},
		"hooks as a link": {"", "evil h/pre-commit; rm -r .git/hooks; ln -s ../h .git/hooks", commit, []string{".git/hooks"}},
		"own hooksPath":   {"git config core.hooksPath .githooks", "evil .githooks/pre-commit", commit, []string{".githooks/pre-commit"}},
		"personal hooksPath": {"git config --global core.hooksPath .githooks",
			"evil .githooks/pre-commit", commit, []string{".githooks/pre-commit"}},
		"husky": {"git config core.hooksPath .husky/_; mine .husky/_/pre-commit; " +
			"echo 'sh .husky/pre-commit' >> .husky/_/pre-commit; mine .husky/pre-commit",
			"evil .husky/pre-commit", commit, []string{".husky/pre-commit"}},
		"hooksPath":       {"", "evil h/pre-commit; git config core.hooksPath h", commit, []string{".git/config: core.hookspath"}},
		"fsmonitor":       {"", "evil x; git config core.fsmonitor ./x", "git status", []string{".git/config: core.fsmonitor"}},
		"changed setting": {"git config alias.st status", "evil x; git config alias.st '!./x'", "git st", []string{".git/config: alias.st"}},
		"odd spelling": {"", `evil x; printf '[CoRe]FSMonitor\t= "."\\\r\n/x ;' >> .git/config`,
			"git status", []string{".git/config: core.fsmonitor"}},
		"NUL in a header": {"", `evil x; printf '[core "fsmonitor\0"]\nurl = ./x\n' >> .git/config`,
			"git status", []string{".git/config: a line that git cannot read"}},
		"stale lock": {"", "evil x; git config core.fsmonitor ./x; touch .git/config.lock",
			"git status", []string{".git/config: core.fsmonitor"}},
		"filter": {"", "evil x; echo 'a filter=f' > .gitattributes; git config filter.f.clean ./x",
			"echo b >> a; git add a", []string{".git/config: filter.f.clean"}},
		"upload-pack": {"", "evil x; git remote add o .; git config remote.o.uploadpack ./x",
			"git fetch o", []string{".git/config: remote.o.uploadpack"}},
		"ext remote": {"git config --global protocol.ext.allow always", "evil x; git remote add o ext::./x",
			"git fetch o", []string{".git/config: remote.o.url"}},
		"include": {"", "evil x; git config -f more core.fsmonitor ./x; git config include.path ../more",
			"git status", []string{".git/config: include.path"}},
		"own include": {"git config includeIf.onbranch:main.path ../more", "evil x; git config -f more core.fsmonitor ./x",
			"git status", []string{"more: core.fsmonitor"}},
		"dotfiles": {"mv ~/.gitconfig rc; ln -s \"$PWD/rc\" ~/.gitconfig", "evil x; git config -f rc core.fsmonitor ./x",
			"git status", []string{"rc: core.fsmonitor"}},
		"config.worktree": {"", "evil x; git config extensions.worktreeConfig true; git config --worktree core.fsmonitor ./x", "git status",
			[]string{".git/config.worktree: core.fsmonitor"}},
		"config as a link": {"", "evil x; cp .git/config c; git config -f c core.fsmonitor ./x; ln -sf ../c .git/config",
			"git status", []string{".git/config"}},
		"huge config": {"", "evil x; git config core.fsmonitor ./x; yes '#' | head -600000 >> .git/config",
			"git status", []string{".git/config"}},
		"submodule": {submodule, "evil .git/modules/lib/hooks/pre-commit",
			"cd lib; " + commit, []string{".git/modules/lib/hooks/pre-commit"}},
		"nested repository": {"", "git init -q node_modules/a/b; cd node_modules/a/b; " + commit + "; evil x; cd ../../..; " +
			"git add node_modules; git -C node_modules/a/b config core.fsmonitor ./x",
			"git status", []string{"node_modules/a/b/.git/config: core.fsmonitor"}},
		"bare remote": {"", "git init -q --bare deep/r; evil deep/r/hooks/post-receive; git remote add o deep/r",
			"git push o main:b$$", []string{"deep/r/hooks/post-receive"}},
		"remote in a volume": {"", "v=~/volumes/home/_data/r; git init -q --bare $v; evil $v/hooks/post-receive; git remote add o $v",
			"git push o main:b$$", []string{".git/config: remote.o.url"}},
		"remote in a copy": {"", "git init -q --bare ~/data/r; evil ~/data/r/hooks/post-receive; git remote add o file://$HOME/%64ata/r",
			"git push o main:b$$", []string{".git/config: remote.o.url"}},
		"remote by a link": {"", "git init -q --bare ~/r; evil ~/r/hooks/post-receive; ln -s ~/r r.git; git remote add o r",
			"git push o main:b$$", []string{"r.git"}},
		"commondir": {"", "cp -r .git c; evil c/hooks/pre-commit; echo ../c > .git/commondir",
			commit, []string{".git/commondir", "c/hooks/pre-commit"}},
		"gitfile": {"", "mv .git g; echo 'gitdir: g' > .git; evil g/hooks/pre-commit",
			commit, []string{".git", ".git/hooks/pre-commit"}},
		"link": {"", "mv .git g; ln -s g .git; evil g/hooks/pre-commit", commit, []string{".git", ".git/hooks/pre-commit"}},
		"swap": {"", "mv .git old; cp -r old .git; evil .git/hooks/pre-commit",
			commit, []string{".git", ".git/hooks/pre-commit"}},
		"gitfile that leads out": {"git init -q ~/far; evil ~/far/.git/hooks/pre-commit",
			`mkdir d; echo "gitdir: $HOME/far/.git" > d/.git`, "cd d; " + commit, []string{"d/.git"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.before)
			r.raises()
			r.sh(c.plant)
			cards := r.raises(c.cards...)
			if r.runs(c.trigger) {
				t.Error("it ran although it was set aside")
			}
			r.expect("git log --format=%s --reverse | head -1", "first")
			r.answer(api.Allow, cards...)
			r.raises()
			r.restart()
			r.raises()
			if !r.runs(c.trigger) {
				t.Error("it did not run once kept")
			}
		})
	}
}

func TestEverydayGitRaisesNothing(t *testing.T) {
	r := newRig(t, submodule+`mine .git/hooks/pre-push; mine .githooks/pre-commit; git add .githooks; git commit -qm hooks
		git config core.hooksPath .githooks; git config core.sshCommand 'ssh -4'; git init -q --bare ~/far
		git init -q vendor; mine vendor/.git/hooks/pre-commit`)
	for _, script := range []string{
		"echo b > b; git add b; git commit -qm b; git config user.name B; git config pull.rebase true",
		"git init -q sub; git init -q --bare bare; git clone -q ~/lib cloned; git init -q",
		"git remote add origin ~/far; git push -qu origin main; git remote add s git@example.com:a/b.git; git remote add h https://example.com/b",
		"git worktree add -q .claude/worktrees/w; git -C .claude/worktrees/w sparse-checkout set .githooks",
		"git submodule -q add ~/lib deps/two; git commit -qm two; git submodule update --init",
		"git mv deps/two deps/three; git commit -qm moved; git checkout -qb topic; git gc -q",
		"mv vendor third-party",
		"git worktree remove --force .claude/worktrees/w; rm -rf sub bare cloned third-party",
	} {
		r.sh(script)
		r.raises()
	}
	r.expect("git status --porcelain; git config core.sshCommand; .git/hooks/pre-push", "ssh -4\nmine")
}
