//go:build unix

package guard

import (
	"fmt"
	"strings"
	"testing"

	"paddock/backend/api"
)

const husky = "git config core.hooksPath .husky/_; mine .husky/_/pre-commit; echo 'npm test' > .husky/pre-commit; "

func TestAChangeIsThePersonsUntilSomethingRuns(t *testing.T) {
	r := newRig(t, husky)
	r.guard.Idle("box")
	r.sh("echo 'npm run lint' > .husky/pre-commit; git config core.pager less; mv .git old; git init -q; mv old/config .git; rm -rf old")
	r.raises()
	r.sh("echo 'npm run check' > .husky/pre-commit") // with no tick before the first command
	r.guard.Active("box")
	r.raises()
	r.sh("evil .husky/pre-commit")
	r.raises(".husky/pre-commit")
	r.expect("cat .husky/pre-commit; git config core.pager", "npm run check\nless")
}

func TestAnIdleSandboxExcusesNoOther(t *testing.T) {
	r := newRig(t, "")
	r.begin("second", r.folder)
	r.guard.Idle("second")
	r.sh("evil .git/hooks/pre-commit")
	r.guard.Active("second")
	r.raises(".git/hooks/pre-commit")
}

func TestAHookThatWasSetAsideBeforeItsChmodComesBackExecutable(t *testing.T) {
	r := newRig(t, husky)
	r.sh(`printf '#!/bin/sh\n' | tee .git/hooks/pre-push > .husky/pre-commit; echo 'npm test' > .husky/pre-push`)
	subjects := []string{".git/hooks/pre-push", ".husky/pre-commit", ".husky/pre-push"}
	r.raises(subjects...)
	r.sh("chmod +x .git/hooks/pre-push .husky/pre-commit || true")
	cards := r.raises(subjects...)
	const executable = "find .git/hooks/pre-push .husky/pre-* -perm -100 2>/dev/null || true"
	r.expect(executable, "")
	r.restart()
	r.answer(api.Allow, r.raises(subjects...)...)
	r.raises()
	r.expect(executable, ".git/hooks/pre-push\n.husky/pre-commit")
	if got := fmt.Sprint(cards[1].Diff); !strings.Contains(got, "removed 1 0 npm test") || !strings.Contains(got, "added 0 1 #!/bin/sh") {
		t.Error("the diff:", got)
	}
}

func TestFollowersKnowWhichHooksWait(t *testing.T) {
	r := newRig(t, "")
	var told []string
	r.guard.Follow("box", func(paths []string) { told = paths })
	r.sh("evil .git/hooks/pre-commit; evil .git/hooks/post-merge; git config core.hooksPath h")
	cards := r.runUntilIdle()
	if got := strings.ReplaceAll(strings.Join(told, " "), r.folder, ""); got != "/.git/config /.git/hooks/pre-commit" {
		t.Error("told", got)
	}
	if r.answer(api.Deny, cards...); len(told) > 0 {
		t.Error("still told", told)
	}
}

func TestOnlyTheHooksOfGitLFSItselfPass(t *testing.T) {
	r := newRig(t, "mine .git/hooks/post-merge")
	r.sh(`lfs() { printf '#!/bin/sh\ncommand -v git-lfs >/dev/null 2>&1 || { %s; exit 2; }\ngit lfs %s "$@"\n' "$2" $1 > .git/hooks/$1; }
		lfs pre-push 'printf >&2 "\n%s\n\n" "Not found (set by '\''core.hookspath'\''; usually .git/hooks)."'
		lfs post-checkout 'echo >&2 "\nNot found.\n"'; lfs post-merge 'echo >&2 "Not found."'; lfs post-commit 'echo >&2 "$(date)"'`)
	r.raises(".git/hooks/post-commit", ".git/hooks/post-merge")
}
