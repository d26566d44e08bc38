//go:build unix

package undo

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

// script is work done with real git.
func (b *bench) script(script string) func() {
	return func() {
		b.t.Helper()
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir, cmd.Env = string(b.Folder), []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
			"GIT_AUTHOR_NAME=n", "GIT_AUTHOR_EMAIL=n@example.com", "GIT_COMMITTER_NAME=n", "GIT_COMMITTER_EMAIL=n@example.com"}
		if output, err := cmd.CombinedOutput(); err != nil {
			b.t.Fatalf("%s: %v\n%s", script, err, output)
		}
	}
}

// withHistory has a packed branch and tag, a loose branch, and two stashes.
func withHistory(t *testing.T) *bench {
	b := benchIn(t, t.TempDir())
	b.script(`git init -qb main; for name in a b c d e; do echo 1 > $name; done; git add .; git commit -qm first; git tag -am one v1; git gc -q
		git checkout -qb topic; echo 2 > a; git commit -qam second; git checkout -q main; echo 3 > a; git stash -q; echo 4 > a; git stash -q`)()
	b.Start(ctx)
	return b
}

const startOver = "rm -rf .git; git init -qb main; echo new > a; git add .; git commit -qm anew"

func TestUndoSaysWhatHappenedToRefsAndRestoresALostHistory(t *testing.T) {
	t.Parallel()
	const all = "branch topic deleted; branch main moved; tag v1 deleted; 2 stashes dropped"
	odd, spelled := foldertest.NotUTF8()
	for script, want := range map[string]string{
		"touch a; git status; git gc -q --prune=now":         "",
		"echo 5 > a; git commit -qam third":                  "branch main moved",
		"git branch -D topic; git tag -d v1; git stash drop": "branch topic deleted; tag v1 deleted; 1 stash dropped",
		"git stash drop 'stash@{1}'; git checkout -qb x/y":   "branch x/y created; 1 stash dropped; now on branch x/y",
		"for n in 1 2 3 4 5; do git tag t$n; done":           "tags t1, t2, t3 and 2 more created",
		"git branch " + odd:                                  "branch " + spelled + " created",
		startOver:                                            "history lost; " + all,
		startOver + "; git gc -q":                            "history lost; " + all,
		"rm -rf .git/objects/*":                              "history lost",
		"rm -rf .git/refs/heads/* .git/packed-refs":          "history lost; branches main, topic deleted; tag v1 deleted",
		"git clone -q --no-local --single-branch . x; rm -rf .git; mv x/.git .; rm -rf x": "" +
			"history lost; branch topic deleted; 2 stashes dropped",
		"git branch -D topic; git reflog expire --expire=now HEAD; git gc -q --prune=now": "history lost; branch topic deleted",
		"git checkout -q --orphan x; git commit -qm anew; git branch -D topic; git branch -M x main": "" +
			"history lost; branch topic deleted; branch main moved",
	} {
		t.Run(script, func(t *testing.T) {
			b := withHistory(t)
			before, lost := b.State(t), strings.HasPrefix(want, "history lost")
			b.turn(b.script(script))
			listed, err := b.Changes(ctx, Range{}, false)
			if must(t, err); listed.Changes[0].Refs != want || listed.Changes[0].HistoryLost != lost || listed.Since.Pinned != lost {
				t.Errorf("%+v, pinned: %v", listed.Changes[0], listed.Since.Pinned)
			}
			undone := b.undo(lastTurn)
			if lost {
				b.Expect(t, before)
			} else if len(undone.Kept) != 1 || undone.Kept[0].Refs != want || undone.Kept[0].Matters() != (want != "") {
				t.Errorf("%+v", undone.Kept)
			}
		})
	}
}

func TestOnlyThePersonsCommitKeepsALostHistoryFromComingBack(t *testing.T) {
	t.Parallel()
	b := withHistory(t)
	before, editor := b.State(t), b.script("echo looked >> .git/FETCH_HEAD")
	b.command(b.script("rm -rf .git; git init -qb main"))
	editor()
	b.command(b.script("git add .; git commit -qm anew"))
	editor()
	b.undo(lastTurn)
	b.Expect(t, before)

	b.command(b.script(startOver))
	b.script("git commit -q --allow-empty -m mine")()
	b.wouldDo(lastTurn, "revert .git (conflict), revert a")
	b.command(b.script("git commit -q --allow-empty -m more"))
	b.wouldDo(lastTurn, "revert .git (conflict), revert a")
	b.undo(lastTurn, ".")
	b.Expect(t, before)
}

func TestUndoingACommitPinsNothing(t *testing.T) {
	t.Parallel()
	b := withHistory(t)
	b.turn(b.script("git commit -q --allow-empty -m agent"))
	b.undo(only(".git"))
	list, err := b.Checkpoints()
	if must(t, err); list[1].Kind != api.BeforeUndo || list[1].Pinned {
		t.Errorf("%+v", list[1])
	}
}

func TestAHalfRestoredHistoryIsFinished(t *testing.T) {
	t.Parallel()
	b := withHistory(t)
	before, aside := b.State(t), t.TempDir()
	b.script("cp -a .git " + aside)()
	b.turn(b.script(startOver))
	b.script("rm -rf .git/objects .git/refs/heads/main; cp -a " + aside + "/.git/objects " + aside + "/.git/packed-refs .git")()
	b.undo(lastTurn)
	b.Expect(t, before)
}

func TestUndoMarksWhatGitIgnores(t *testing.T) {
	b := started(t, ".gitignore", "dist\n.envrc")
	b.turn(b.writes("dist/app.js", "built", "main.go", "agent"))
	if steps := b.plan(lastTurn).Steps; len(steps) != 2 || !steps[0].Ignored || steps[1].Ignored {
		t.Errorf("%+v", steps)
	}
}

func TestEachVersionOfAFileCanBeBroughtBack(t *testing.T) {
	b := started(t, "dir/file", "first")
	for _, content := range []string{"second", "second", "third"} {
		b.Write(t, "dir/file", content)
		b.checkpoint()
	}
	b.turn(b.writes("dir/file", "agent", "other", "agent"))
	versions, err := b.Versions(api.FileRef{Path: "./dir/file"})
	if must(t, err); len(versions) != 4 || !versions[0].BySandbox || versions[1].BySandbox {
		t.Fatalf("%+v", versions)
	}
	for i, want := range []string{"third", "second", "first"} {
		b.undo(api.UndoScope{To: versions[i+1].Checkpoint.ID, Paths: only("dir/file").Paths})
		b.holds("dir/file", want, "other", "agent")
	}
}
