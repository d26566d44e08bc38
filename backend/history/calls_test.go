//go:build unix

package history

import (
	"fmt"
	"os"
	"runtime"
	"testing"
	"testing/synctest"
	"time"
)

func needsWatch(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has a watch")
	}
}

func TestCallsScanOnlyAFolderThatWasTouched(t *testing.T) {
	needsWatch(t)
	synctest.Test(t, func(t *testing.T) {
		b, scans := started(t, "deep/er/file", "first", "marker", ""), 0
		b.hide(func(path string) bool {
			if path == "marker" {
				scans++
			}
			return false
		})
		scansOf := func(work func()) int {
			scans = 0
			b.command(work)
			return scans
		}
		nothing := func() {}
		b.command(nothing)
		if got := scansOf(nothing); got != 0 {
			t.Errorf("%d scans of a folder that was not touched", got)
		}
		for i, work := range []func(){
			b.writes("deep/er/file", "agent"), b.writes("new/folder/file", ""), b.writes("new/folder/file", "again"), b.removes("new/folder/file"),
			func() { must(t, os.Chmod(b.At("deep/er/file"), 0o700)) }, func() { must(t, os.Rename(b.At("deep/er"), b.At("new/er"))) },
		} {
			if got := scansOf(work); got != 1 {
				t.Errorf("%d scans for change %d", got, i)
			}
		}
		for _, pause := range []time.Duration{trustTime, watchLife} {
			time.Sleep(pause)
			if got := scansOf(nothing); got != 1 {
				t.Errorf("%d scans after %v", got, pause)
			}
		}
	})
}

func TestInALargeFolderAnEditRightAfterACallIsThePersons(t *testing.T) {
	needsWatch(t)
	synctest.Test(t, func(t *testing.T) {
		b := benchIn(t, t.TempDir())
		for i := range cheapScan + 1 {
			b.Write(t, fmt.Sprint(i), "")
		}
		b.Start(ctx)
		b.command(b.writes("a", ""))
		b.Write(t, "between", "mine")
		b.command(func() {
			time.Sleep(2 * watchLife)
			b.Write(t, "b", "")
		})
		b.Write(t, "after", "mine")
		b.wouldDo(lastTurn, "delete a, delete b")
	})
}

func TestACallThatTheServiceDidNotOutliveIsTheLastTurn(t *testing.T) {
	b := started(t, "deleted", "first", "edited", "first")
	b.command(b.writes("older", "a turn that is to stay"))
	b.checkpoint()
	b.Call(ctx, Agent, "sh")
	b.Remove(t, "deleted")
	b.restart()
	b.Write(t, "edited", "perhaps mine")
	b.wouldDo(lastTurn, "restore deleted, revert edited (conflict)")
	b.undo(lastTurn)
	b.holds("deleted", "first", "edited", "perhaps mine", "older", "a turn that is to stay")

	b.command(b.writes("next", ""))
	b.restart()
	b.Write(t, "mine", "")
	b.wouldDo(lastTurn, "delete next")

	// Quitting stops the sandbox, and need not wait for a terminal's end.
	b.checkpoint()
	b.Call(ctx, Person, "bash")
	b.Write(t, "typed", "")
	b.Stop(ctx)
	b.restart()
	b.Remove(t, "mine")
	b.wouldDo(lastTurn, "delete typed")
}

func TestATurnThatOnlyMovedABranchIsATurn(t *testing.T) {
	b := started(t, append(repository, "file", "first")...)
	b.turn(b.writes("file", "approved", ".git/refs/heads/main", "2"))
	b.turn(b.removes(".git/refs/heads/main"))
	b.wouldDo(lastTurn, "revert .git (optional)")
	b.undo(only(".git"))
	b.holds("file", "approved", ".git/refs/heads/main", "2")
}
