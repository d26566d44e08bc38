//go:build unix

package undo

import "testing"

func TestACallThatTheServiceDidNotOutliveIsTheLastTurn(t *testing.T) {
	b := started(t, "deleted", "first", "edited", "first")
	b.command(b.writes("older", "a turn that is to stay"))
	b.checkpoint()
	b.call(Agent)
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
	b.call(Person)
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
