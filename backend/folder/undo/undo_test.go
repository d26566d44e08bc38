//go:build unix

package undo

import (
	"crypto/rand"
	"os"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

func TestAFileChangedInBothIsThePersonsToDecide(t *testing.T) {
	b := started(t, "both", "first", "other", "first", "gone", "first", "agent", "first")
	b.turn(b.writes("both", "agent", "other", "agent", "gone", "agent", "agent", "agent", "new", "agent"))
	b.Write(t, "both", "mine", "other", "mine", "new", "mine")
	b.Remove(t, "gone")
	b.wouldDo(lastTurn, "revert agent, revert both (conflict), restore gone (conflict), delete new (conflict), revert other (conflict)")
	undone := b.undo(lastTurn, "other")
	b.holds("agent", "first", "both", "mine", "other", "first", "new", "mine", "gone", "<none>")
	if len(undone.Done) != 2 || len(undone.Kept) != 3 {
		t.Errorf("%+v", undone)
	}
}

func TestUndoNeverGoesBackPastThePersonsOwnVersion(t *testing.T) {
	b := started(t, "file", "first")
	first := b.checkpoint()
	b.turn(b.writes("file", "agent"))
	b.Write(t, "file", "mine")
	b.turn(b.removes("file"))
	if notes := b.notes(api.UndoScope{Since: first}); !strings.Contains(notes, "your version") {
		t.Error(notes)
	}
	for range 2 {
		b.undo(api.UndoScope{Since: first})
		b.holds("file", "mine")
	}
}

func TestAVersionThatThePersonWentBackToIsTheirChoice(t *testing.T) {
	b := started(t, "file", "first")
	b.command(b.writes("file", "second"))
	b.command(b.writes("file", "third"))
	b.Write(t, "file", "second")
	b.wouldDo(lastTurn, "revert file (conflict)")
	undone := b.undo(lastTurn, "file")
	b.wouldDo(lastTurn, "")
	b.undo(api.UndoScope{To: undone.Before})
	b.holds("file", "second")
}

func TestOnlyWhatWasListedIsTouched(t *testing.T) {
	b := started(t, "a", "first", "b", "first", "c", "first")
	first := b.checkpoint()
	b.Write(t, "a", "listed", "b", "listed")
	plan := b.plan(api.UndoScope{To: first})
	b.Write(t, "b", "saved since", "c", "saved since", "d", "saved since")
	undone, err := b.Undo(ctx, api.Undo{Plan: plan.ID, Overwrite: only(".").Paths})
	must(t, err)
	b.holds("a", "first", "b", "saved since", "c", "saved since", "d", "saved since")
	if len(undone.Kept) != 1 || undone.Kept[0].Status != api.UndoConflict {
		t.Errorf("%+v", undone)
	}
	if _, err := b.Undo(ctx, api.Undo{Plan: plan.ID}); !api.HasCode(err, api.CodeNotFound) {
		t.Error("a plan was used twice:", err)
	}
}

func TestOnePathIsUndoneWithTheFoldersThatItNeeds(t *testing.T) {
	b := started(t, "dir/deep/a", "first", "dir/deep/b", "first", "dirt", "first")
	must(t, os.Chmod(b.At("dir"), 0o700))
	before := b.State(t)
	b.turn(func() {
		b.Remove(t, "dir", "dirt")
		must(t, os.Symlink(".", b.At("dir")))
		b.Write(t, "new/deep/file", "agent")
	})
	b.wouldDo(only("dir/deep/a", "new/deep/file"), "revert dir, restore dir/deep/a, delete new/deep/file")
	b.undo(only("dir/deep/a", "new/deep/file"))
	b.wouldDo(only("dir/"), "restore dir/deep/b")
	b.undo(only("dir"))
	delete(before, "dirt")
	b.Expect(t, before)
}

func TestGitIsRestoredOnlyWhenChosenOrGone(t *testing.T) {
	b := started(t, append(repository, "file", "first")...)
	before := b.State(t)
	b.turn(b.writes("file", "agent", ".git/objects/2", "second", ".git/refs/heads/main", "2", "sub/.git/HEAD", "new"))
	b.turn(b.writes(".git/index", "git status"))
	b.wouldDo(lastTurn, "revert .git (optional), revert file, delete sub/.git (optional)")
	b.undo(lastTurn, ".")
	b.holds("file", "first", ".git/refs/heads/main", "2")
	b.undo(only(".git", "sub/.git"))
	b.Expect(t, before)

	for _, gone := range []string{".git", ".git/objects"} {
		b.turn(b.removes(gone))
		b.undo(lastTurn)
		b.Expect(t, before)
	}

	b.turn(b.writes("file", "agent", ".git/refs/heads/main", "agent"))
	b.Write(t, ".git/refs/heads/mine", "my commit")
	b.wouldDo(only(".", ".git"), "revert .git (conflict), revert file")
}

func TestAWorktreesMainRepositoryIsUndoneOnlyByItsOwnName(t *testing.T) {
	b := started(t, append(repository, "tree/file", "first")...)
	b = b.another("worktree", foldertest.Folder(b.At("tree")), foldertest.Folder(b.At(".git")))
	b.turn(b.writes("tree/file", "agent", ".git/index", "agent", ".git/objects/ab/cd", "agent"))
	listed, err := b.Changes(ctx, Range{}, true)
	if must(t, err); len(listed.Changes) != 2 || listed.Changes[0].Type != api.EntryGit {
		t.Errorf("%+v", listed.Changes)
	}
	whole := api.UndoScope{Paths: []api.FileRef{{Folder: b.At(".git"), Path: "."}}}
	_, err = b.Diff(ctx, Range{}, whole.Paths[0])
	must(t, err)
	b.wouldDo(only("."), "revert . (optional), revert file")
	b.wouldDo(whole, "revert .")

	b.Write(t, ".git/index", "person")
	b.wouldDo(whole, "revert . (conflict)")
	b.undo(whole)
	b.holds(".git/index", "person", ".git/objects/ab/cd", "agent")
	b.undo(whole, ".")
	b.holds(".git/objects/ab/cd", "<none>", "tree/file", "agent")
}

func TestWhatIsNotProtectedIsListedAndLeftAlone(t *testing.T) {
	b := benchIn(t, t.TempDir())
	b.hide(func(path string) bool { return path == ".env" })
	b.Write(t, ".gitignore", "dist\n__pycache__", "dist/a", "by hand", "__pycache__/a", "built", ".env", "key", "grows", "small")
	b.Start(ctx)
	b.turn(func() {
		b.Remove(t, "dist", "__pycache__")
		b.Write(t, "new/__pycache__/a", "installed", "new/file", "agent")
		must(t, os.Mkdir(b.At(".venv"), 0o755))
		must(t, os.Truncate(b.At("grows"), 150<<20))
	})
	b.wouldDo(lastTurn, "restore __pycache__ (blocked), restore dist/a, revert grows, delete new/file")
	b.undo(lastTurn, ".")
	b.holds("dist/a", "by hand", "new/__pycache__/a", "installed", "new/file", "<none>", ".env", "key", "grows", "small")
	b.wouldDo(lastTurn, "restore __pycache__ (blocked)")

	folders, err := b.Protection(ctx)
	must(t, err)
	if got := folders[0].Unprotected; len(got) != 2 ||
		got[0] != (api.Unprotected{Path: ".env", Reason: api.OmitHidden}) || folders[0].Used == 0 {
		t.Errorf("%+v", folders)
	}
}

func TestTwoSandboxesOnOneFolderEachUndoTheirOwn(t *testing.T) {
	one := started(t, "a", "first", "b", "first", "both", "first")
	two := one.another("two", one.Folder)
	one.turn(one.writes("a", "one", "both", "one"))
	two.command(two.writes("b", "two", "both", "two"))
	one.wouldDo(lastTurn, "revert a, revert both (conflict)")
	if notes := one.notes(lastTurn); !strings.Contains(notes, "The sandbox two") {
		t.Error(notes)
	}
	two.undo(lastTurn)
	one.holds("a", "one", "b", "first", "both", "one")
	one.undo(lastTurn)
	one.holds("a", "first", "both", "first")
}

func TestAFolderAndOneInItAreBothShared(t *testing.T) {
	b := started(t, "top", "first", "lib/inner/a", "first", "lib/inner/b", "first")
	inner := foldertest.Folder(b.At("lib/inner"))
	both, before := b.another("both", inner, b.Folder), b.State(t)
	first := both.checkpoint()
	both.turn(b.writes("top", "agent", "lib/inner/a", "agent"))
	both.wouldDo(lastTurn, "revert top, revert a")
	both.turn(b.removes("lib"))
	if undone := both.undo(api.UndoScope{Since: first}); len(undone.Kept) > 0 {
		t.Errorf("%+v", undone.Kept)
	}
	b.Expect(t, before)

	// Each of the two has the whole checkpoint.
	for _, folder := range []foldertest.Folder{inner, b.Folder} {
		b.Remove(t, "lib/inner/a")
		b.another("later", folder).undo(api.UndoScope{To: first})
		b.Expect(t, before)
	}
}

func TestTheCheckpointBeforeAnUndoDoesNotPruneItsGoal(t *testing.T) {
	b := started(t, "a", "first", "b", "", "c", "")
	first := b.checkpoint()
	must(t, b.SetBudget(api.SetBudget{Budget: 64 << 10}))
	b.Write(t, "a", "second")
	b.checkpoint()
	plan := b.plan(api.UndoScope{To: first})
	bulk := make([]byte, 1<<20)
	_, _ = rand.Read(bulk) // it cannot fail
	b.Write(t, "bulk", string(bulk))
	_, err := b.Undo(ctx, api.Undo{Plan: plan.ID})
	must(t, err)
	b.holds("a", "first")
}

func TestPruningSparesTheLastTurnAndTheLastUndo(t *testing.T) {
	b := started(t, "a", "", "b", "", "c", "")
	must(t, b.SetBudget(api.SetBudget{Budget: 1}))
	first := b.checkpoint()
	for _, content := range []string{"one", "two", "three"} {
		b.turn(b.writes("a", content))
	}
	b.Write(t, "b", "mine")
	b.checkpoint()
	undone := b.undo(lastTurn)
	must(t, b.SetBudget(api.SetBudget{Budget: 1}))
	b.holds("a", "two", "b", "mine")
	if _, err := b.Plan(ctx, api.UndoScope{To: first}); !api.HasCode(err, api.CodeNotFound) {
		t.Error("an old checkpoint was not pruned:", err)
	}
	b.undo(api.UndoScope{To: undone.Before})
	b.holds("a", "three")
}
