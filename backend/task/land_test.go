//go:build unix

package task

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

func TestTwoTasksLandOneAfterTheOther(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	one, two := s.task("one", api.NewTask{}), s.task("two", api.NewTask{})
	one.sh("sed -i 1s/.*/one/ cart; mkdir dist empty; echo built > dist/app")
	two.sh("sed -i 1s/.*/two/ cart; git commit -qam Two")
	fails(t, one.checkRemove(), "has not landed", "cart", "paddock land one")
	s.sh("echo mine > theme; echo staged > staged; git add staged")
	equal(t, "what is left", one.land(api.Land{}).Left, "")
	equal(t, "the folder", s.sh("git log --format=%s | xargs; head -1 cart; git status --short | xargs"),
		"Mend the one first\none\nA staged M theme")
	must(t, one.checkRemove())
	one.sh("echo findings > findings.local; echo again > dist/app")
	fails(t, one.checkRemove(), "has not landed: findings.local (added, git ignores it).")
	one.sh("rm findings.local")

	before := s.state()
	equal(t, "the conflict", fmt.Sprint(two.land(api.Land{}).Conflicts, two.Copy.Task.Unsent), "[cart] 1")
	equal(t, "after it", s.state(), before)
	updated, err := two.Update(ctx, api.UpdateTask{})
	must(t, err)
	equal(t, "the update", fmt.Sprint(updated.Conflicts, two.Copy.Task.Unsent), "[cart] 0")
	two.refuses(api.Land{}, "merge is unfinished", "--resolve")
	two.sh("(echo both; seq 2 20) > cart; git add cart")
	two.land(api.Land{})
	equal(t, "both", s.sh("head -1 cart; git log -1 --format=%s"), "both\nMerge branch 'main' into paddock/two")
	_, err = one.UndoLanding(ctx)
	fails(t, err, "has moved since")

	// A second round moves the one branch on, even if its history is rewritten.
	landed := one.sh("git rev-parse HEAD")
	one.sh("git reset -q --hard HEAD~; echo again > again; git stash -qu; echo new > new")
	round := one.land(api.Land{})
	equal(t, "the old tip", s.sh("git rev-parse "+round.OldTip+"; git log -1 --format='%an %s'"),
		landed+"\nPerson Merge branch 'paddock/one' into main")
	fails(t, one.checkRemove(), "stash@{0}")
	_, err = one.UndoLanding(ctx)
	must(t, err)
	equal(t, "after an undo", s.sh("git status --short | xargs; ls | xargs"), "A staged M theme\ncart staged theme")

	must(t, two.checkRemove())
	must(t, two.Copy.Drop(ctx))
	must(t, one.Copy.Drop(ctx))
	equal(t, "the branches that stay", s.sh("git branch --format='%(refname:short)' | xargs; git fsck --no-dangling"), "main paddock/one")
}

func TestALandingRefusesRatherThanLoseAnything(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.sh("echo secret > db.sqlite; git add .; git commit -qm db; git branch other")
	b := s.task("careful", api.NewTask{}, "*.sqlite")
	b.sh("echo agent | tee theme app.local dist > /dev/null; git add -f app.local dist")
	for _, mine := range []string{
		"echo mine > theme", "echo mine > theme; git add theme; echo theme > theme", "rm theme", "echo mine > app.local",
		"mkdir dist; echo mine > dist/report",
	} {
		s.sh(mine)
		before := s.state()
		b.refuses(api.Land{}, "would be overwritten")
		equal(t, "after "+mine, s.state(), before)
		s.sh("git reset -q --hard; git clean -qfdx")
	}
	b.refuses(api.Land{Into: "nowhere"}, `no branch "nowhere"`)
	s.sh("git worktree add -q " + t.TempDir() + " other")
	b.refuses(api.Land{Into: "other"}, "another worktree")

	// The hidden file's new version stays out of the commits that are sent.
	s.sh("echo newer secret > db.sqlite; git commit -qam newer; git branch -m trunk; git switch -qc side")
	b.refuses(api.Land{}, "main", "is gone", "--into")
	_, err := b.Update(ctx, api.UpdateTask{From: "trunk"})
	must(t, err)
	equal(t, "secrets inside", b.sh("git cat-file --batch-all-objects --batch 2>/dev/null | grep -ac secret || true"), "0")
	b.sh("git update-index --cacheinfo 100644,$(echo blind | git hash-object -w --stdin),db.sqlite")
	b.refuses(api.Land{}, "hidden from it", "db.sqlite")
	b.sh("git reset -q --soft HEAD~; git read-tree HEAD; git update-index --skip-worktree db.sqlite")

	// A squash after a squash does not conflict with the first.
	b.land(api.Land{Squash: true, Message: "One"})
	b.sh("echo again > theme")
	b.land(api.Land{Squash: true, Message: "Two"})
	equal(t, "the other branch", s.sh("git log --format=%s trunk | xargs; git show trunk:theme; cat theme"),
		"Two One newer db first\nagain\ntheme")
	equal(t, "a third landing does nothing", b.land(api.Land{Squash: true}).Nothing, true)
	must(t, b.Copy.Drop(ctx))
	equal(t, "what is left", s.sh("git for-each-ref | grep paddock || true"), "")
}

// gitServer serves the repositories in a folder to one made-up login.
func gitServer(t *testing.T, root foldertest.Folder) string {
	git, err := exec.LookPath("git")
	must(t, err)
	backend := &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + string(root), "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=me"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if _, password, _ := request.BasicAuth(); password != "made-up" {
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, request)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestAPushUsesThePersonsLoginAndRunsNothingOfTheAgents(t *testing.T) {
	s, home := newShop(t), foldertest.New(t, t.TempDir())
	// A computer with git, and no gh yet.
	shell(t, home, `mkdir bin; for tool in git sh awk cat cp grep ln mkdir mktemp rm sed tr chmod ls xargs touch; do
		ln -s "$(command -v $tool)" bin; done; git init -q --bare shop.git`)
	t.Setenv("PATH", home.At("bin"))
	t.Setenv("HOME", string(home))
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("no_proxy", "127.0.0.1")
	first, b := s.task("first", api.NewTask{}), s.task("third", api.NewTask{})
	b.refuses(api.Land{Push: true}, "no remote")

	// The person's settings lead into the files, as those of husky and of many a team do.
	trap := "touch " + home.At("ran")
	s.sh(`git remote add origin ` + gitServer(t, home) + `/shop.git; sed -i 1s/.*/mine/ cart; git commit -qam mine
		git config core.hooksPath hooks; git config core.fsmonitor hooks/any; git config include.path ../team.config
		git config filter.team.smudge hooks/any; git config filter.team.clean hooks/any; git config merge.team.driver hooks/any`)
	first.sh(`mkdir hooks; for hook in any pre-push post-merge post-checkout post-index-change reference-transaction; do
		printf '#!/bin/sh\n` + trap + `\n' > hooks/$hook; chmod +x hooks/$hook; done
		echo '* filter=team merge=team' > .gitattributes; git config -f team.config credential.helper '!` + trap + `'; echo 21 >> cart`)
	first.land(api.Land{})
	first.sh("echo 22 >> cart")
	first.land(api.Land{})

	b.sh("echo dark > theme")
	b.refuses(api.Land{PR: true}, "gh", "--push")
	b.refuses(api.Land{Push: true}, "The push of paddock/third to origin failed", "Username")
	shell(t, home, `git config -f .gitconfig credential.helper '!f() { echo username=me; echo password=made-up; }; f'
		printf '#!/bin/sh\necho not today >&2; exit 1\n' > shop.git/hooks/pre-receive; chmod +x shop.git/hooks/pre-receive`)
	b.refuses(api.Land{Push: true}, "not today")
	home.Remove(t, "shop.git/hooks/pre-receive")
	must(t, os.WriteFile(home.At("bin/gh"),
		[]byte("#!/bin/sh\nprintf '%s|' \"$@\" \"$(git remote)\" > "+home.At("asked")+"\necho https://git.example/pull/7\n"), 0o755))
	equal(t, "the pull request", b.land(api.Land{PR: true, Message: "Dark $(mode)\n\nWhy"}).Push.PullRequest, "https://git.example/pull/7")
	equal(t, "what gh was asked", home.Text("asked"), "pr|create|--head|paddock/third|--title|Dark $(mode)|--body|Why|--base|main|origin|")
	must(t, b.checkRemove())

	b.sh("git commit -q --amend -m Amended")
	b.land(api.Land{Push: true})
	equal(t, "the server", shell(t, home, "git -C shop.git for-each-ref --format='%(refname) %(subject)'"), "refs/heads/paddock/third Amended")
	equal(t, "the folder", s.Text("theme"), "theme\n")
	equal(t, "something of the agent's ran", home.Text("ran"), "<none>")
}
