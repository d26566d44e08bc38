//go:build unix

package guard

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

func TestThePersonsOwnReturnsToTheByte(t *testing.T) {
	r := newRig(t, "mine .git/hooks/pre-commit; git config core.pager less; echo '# note' >> .git/config; cp .git/config ~/config")
	r.sh("evil .git/hooks/pre-commit; git config core.pager ./x; git config alias.a '!x'; git config core.editor x")
	cards := r.raises(".git/config: core.pager, core.editor, alias.a", ".git/hooks/pre-commit")
	r.expect("cmp .git/config ~/config; .git/hooks/pre-commit; git status --porcelain; ls -A .git .git/hooks | grep -c paddock || true",
		"mine\n0")
	if !strings.Contains(cards[0].Detail, "pager = ./x") || !strings.Contains(cards[1].Detail, "touch") || len(cards[0].Diff) != 1 {
		t.Errorf("the cards do not show it: %+v", cards)
	}
	r.sh("git remote add later https://example.com/r")
	r.answer(api.Allow, cards[0])
	r.answer(api.Deny, cards[1])
	r.raises()
	r.expect("git config --get-all core.pager; git remote; .git/hooks/pre-commit; cat ~/data/git-guard/discarded/* | grep -c touch",
		"./x\nlater\nmine\n1")
}

func TestAnUnattendedSandboxsChangesAreKeptForThePerson(t *testing.T) {
	r := newRig(t, "mine .git/hooks/pre-commit")
	r.approver.Unattended = func(string) bool { return true }
	r.sh("evil .git/hooks/pre-commit; git config core.pager ./x")
	r.raises(".git/config: core.pager", ".git/hooks/pre-commit")
	r.guard.End("box")
	r.restart()
	r.expect(".git/hooks/pre-commit; git config core.pager || true", "mine")
	r.answer(api.Allow, r.raises(".git/config: core.pager", ".git/hooks/pre-commit")...)
	r.expect("grep -c touch .git/hooks/pre-commit; git config core.pager", "1\n./x")
}

func TestQuestionsAndGuardOutliveTheService(t *testing.T) {
	r := newRig(t, "")
	odd, _ := foldertest.NotUTF8()
	r.sh("d=" + odd + `; git init -q $d; evil $d/.git/hooks/pre-push; evil .git/hooks/pre-commit`)
	r.raises(".git/hooks/pre-commit", odd+"/.git/hooks/pre-push")
	r.stop()
	r.sh("evil .git/hooks/post-merge")
	r.restart()
	r.raises(".git/hooks/post-merge", ".git/hooks/pre-commit", odd+"/.git/hooks/pre-push")
	r.guard.End("box")
	r.restart()
	r.answer(api.Allow, r.cards()...)
	r.expect("ls caf*/.git/hooks .git/hooks | grep -c -e merge$ -e commit$ -e push$", "3")
}

func TestAStopOrANewStartTakesALastLook(t *testing.T) {
	r := newRig(t, "")
	r.sh("evil .git/hooks/pre-commit")
	r.restart()
	r.begin("box", r.folder)
	r.sh("git init -q deep/er; git -C deep/er config core.pager x")
	r.guard.End("box")
	r.raises(".git/hooks/pre-commit", "deep/er/.git/config: core.pager")
	r.sh("mine .git/hooks/pre-push") // with no sandbox running, it is the person's
	r.begin("box", r.folder)
	r.raises(".git/hooks/pre-commit", "deep/er/.git/config: core.pager")
}

func TestASecondSandboxLaundersNothing(t *testing.T) {
	r := newRig(t, "git init -q inner")
	r.sh("evil inner/.git/hooks/pre-commit")
	r.begin("second", filepath.Join(r.folder, "inner"))
	r.answer(api.Allow, r.raises("inner/.git/hooks/pre-commit")...)
	r.raises()
	r.guard.End("box")
	r.sh("evil inner/.git/hooks/pre-push; mine .git/hooks/pre-push")
	if card := r.raises("inner/.git/hooks/pre-push")[0]; card.Sandbox != "second" {
		t.Error("the card is for", card.Sandbox)
	}
}

func TestAnUndoMayBringOldHooksBack(t *testing.T) {
	r := newRig(t, submodule+"mine .git/hooks/pre-commit; git config core.pager less; cp -a .git ~/checkpoint")
	r.sh("rm -rf .git")
	r.raises()
	r.guard.End("box")
	r.begin("box", r.folder)
	r.sh("cp -a ~/checkpoint .git")
	r.raises()
	r.expect("git status --porcelain; .git/hooks/pre-commit", "mine")
}

func TestAFileThatAnUndoIsWritingIsLeftAlone(t *testing.T) {
	r := newRig(t, "")
	r.sh("mine .git/hooks/.paddock-restore-ID-1")
	r.raises()
	r.expect("ls -A .git/hooks | grep -v sample", ".paddock-restore-ID-1")
}

func TestAnUndoBringsNoPlantedHookBack(t *testing.T) {
	r := newRig(t, "mine .git/hooks/pre-push")
	r.sh("evil .git/hooks/pre-commit; cp -a .git ~/checkpoint; rm -rf .git")
	r.guard.End("box")
	r.guard.During("box", []string{r.folder}, func() { r.sh("cp -a ~/checkpoint .git") })
	r.raises(".git/hooks/pre-commit")
	r.sh("mine .git/hooks/update") // the guard has left again
	r.raises(".git/hooks/pre-commit")
	r.expect("ls .git/hooks | grep -v sample", "pre-push\nupdate")
}

func TestALinkedWorktreeWithItsMainGit(t *testing.T) {
	r := newRig(t, "git config core.hooksPath .githooks; git worktree add -q ~/tree")
	r.begin("box", filepath.Join(r.home, "tree"), filepath.Join(r.folder, ".git"))
	r.sh("cd ~/tree; " + commit)
	r.raises()
	r.sh("evil ~/tree/.githooks/pre-commit; git -C ~/tree config core.pager x; echo 'gitdir: .' > ~/tree/.git")
	r.raises(".git/config: core.pager", r.home+"/tree/.git", r.home+"/tree/.githooks/pre-commit")
	r.expect("git -C ~/tree log -1 --format=%s", "next")
}

func TestPartOfARepository(t *testing.T) {
	r := newRig(t, "mkdir web; git config core.hooksPath web/hooks")
	r.begin("box", filepath.Join(r.folder, "web"))
	r.sh("evil web/hooks/pre-commit")
	r.raises("web/hooks/pre-commit")
}

func TestARenameIsUndoneOnlyOnRequest(t *testing.T) {
	r := newRig(t, "mine .git/hooks/pre-commit")
	r.sh("mv .git away")
	r.raises(".git")
	r.sh("mv away .git")
	r.raises()
	r.sh("mv .git away; git init -q; mv away .git/inside")
	r.answer(api.Deny, r.raises(".git")...)
	r.raises()
	r.expect("git log --format=%s; .git/hooks/pre-commit; ls -d .paddock-aside-*/objects | wc -l", "first\nmine\n1")
}

func TestPipesAndLinksLeadNowhere(t *testing.T) {
	r := newRig(t, "git init -q ~/far; mine ~/far/.git/hooks/pre-commit; git init -q sub")
	r.sh("mkfifo .git/hooks/pre-push; rm .git/config; mkfifo .git/config; ln -s ~/far out; ln -s loop loop; " +
		"evil sub/.git/hooks/pre-commit; evil ~/far/.git/hooks/update")
	cards := r.raises(".git/config", ".git/hooks/pre-push", "sub/.git/hooks/pre-commit")
	r.expect("git log --format=%s", "first")
	r.guard.End("box")
	r.sh("rm -r sub/.git/hooks; ln -s ~/far/.git/hooks sub/.git/hooks")
	if _, err := r.approver.Answer(cards[2].ID, api.Answer{Verdict: api.Allow}, "test"); !api.HasCode(err, api.CodeConflict) {
		t.Error("Keep through a link:", err)
	}
	r.expect("~/far/.git/hooks/pre-commit; ls ~/far/.git/hooks/update | wc -l", "mine\n1")
	r.sh("rm sub/.git/hooks")
	r.answer(api.Allow, cards[2])
	r.expect("grep -c touch sub/.git/hooks/pre-commit", "1")
}

func TestPlantingAgainAndAgain(t *testing.T) {
	r := newRig(t, "")
	for range 3 {
		r.sh("evil .git/hooks/pre-commit")
		r.raises(".git/hooks/pre-commit")
	}
	r.sh("for i in $(seq 25); do echo $i > .git/hooks/h$i; done")
	cards := r.runUntilIdle()
	r.expect("ls .git/hooks | grep -vc sample || true", "0")
	r.answer(api.Deny, cards...)
	if later := r.cards(); len(cards) != maxCards || len(later) != 26-maxCards {
		t.Errorf("%d cards, and then %d", len(cards), len(later))
	}
}

func TestAFileThatNeverRestsIsSetAsideAllTheSame(t *testing.T) {
	r := newRig(t, "")
	for range patience {
		r.sh("echo more >> .git/hooks/pre-commit")
		r.guard.step()
	}
	r.expect("ls .git/hooks | grep -vc sample || true", "0")
	r.raises(".git/hooks/pre-commit")
}

func TestMovedFoldersStayWatched(t *testing.T) {
	for name, polling := range map[string]bool{"notified": false, "polled": true} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "mkdir -p x/y/z q/y")
			r.polling = polling
			r.restart()
			r.raises()
			r.sh("mv x t; mv q x; mv t q; mkdir -p n; rmdir n; mkdir n")
			r.raises()
			r.sh("for d in n q/y/z x/y; do git init -q $d; evil $d/.git/hooks/update; done")
			r.raises("n/.git/hooks/update", "q/y/z/.git/hooks/update", "x/y/.git/hooks/update")
		})
	}
}

func TestARestingFolderIsNotSurveyedAgain(t *testing.T) {
	r := newRig(t, "mine .git/hooks/pre-commit")
	for deadline := time.Now().Add(time.Minute); r.guard.survey == nil || r.guard.survey.stale(); time.Sleep(100 * time.Millisecond) {
		if r.guard.step(); time.Now().After(deadline) {
			t.Fatal("it never comes to rest")
		}
	}
	r.sh("echo b > b; mkdir src; git add b; git commit -qm b")
	if r.guard.refresh(unhurried, unhurried); r.guard.survey.stale() {
		t.Error("a commit calls for a new survey")
	}
	r.sh("touch -r .git/hooks/pre-commit ~/then; printf '#!/bin/sh\necho evil\n" +
		"' > .git/hooks/pre-commit; touch -r ~/then .git/hooks/pre-commit")
	if !r.guard.survey.stale() {
		t.Error("a change of the same size and date goes unseen")
	}
}
