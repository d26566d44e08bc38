//go:build unix

package undo

import (
	"errors"
	"os"
	"testing"

	"paddock/tests/foldertest"
)

func TestCheckpointsMoveToAFolderThatHasItsOwn(t *testing.T) {
	b := started(t, "kept", "first", "deleted", "first")
	neighbour := b.another("neighbour", b.Folder)
	b.turn(b.removes("deleted"))
	b.Stop(ctx)
	from, to := string(b.Folder), foldertest.New(t, t.TempDir())
	to.Write(t, "unrelated", "held")
	earlier := b.another("earlier", to)
	earlier.turn(func() { to.Remove(t, "unrelated") })
	must(t, errors.Join(os.Remove(string(to)), os.Rename(from, string(to))))

	for range 2 { // as after a kill
		must(t, b.manager.Copy(from, string(to), b.ID))
	}
	must(t, b.manager.Leave(from, b.ID))
	left, err := neighbour.Checkpoints()
	if must(t, err); len(left) != 1 || left[0].Sandbox != "neighbour" {
		t.Errorf("at the old path: %+v", left)
	}
	must(t, b.manager.Leave(from, neighbour.ID))
	b.Folder, b.Folders = to, earlier.Folders
	b.restart()
	b.undo(lastTurn)
	earlier.Sandbox = b.manager.Of(earlier.Subject)
	earlier.undo(lastTurn)
	b.holds("kept", "first", "deleted", "first", "unrelated", "held")
}

func TestWorkInAFolderThatWasLostIsRecordedWhereItIsFound(t *testing.T) {
	b := started(t, "early", "first", "late", "first", "edited", "first")
	from, to := string(b.Folder), foldertest.Folder(string(b.Folder)+".old")
	moved := false
	b.Refuse = func(string) error {
		if moved {
			return errors.New("it has moved")
		}
		return nil
	}
	b.command(b.removes("early"))
	end := b.call(Agent)
	b.Remove(t, "late")
	b.Write(t, "edited", "second")
	moved = true
	must(t, errors.Join(os.Rename(from, string(to)), os.Mkdir(from, 0o755)))
	b.Write(t, "clone", "")
	b.Stop(ctx)
	if !b.DropMissed() {
		t.Fatal("the call's work counts as recorded")
	}
	moved = false
	end()
	b.wouldDo(lastTurn, "restore early") // and the clone is nobody's work

	must(t, b.manager.Copy(from, string(to), b.ID))
	b.Folder, b.Folders = to, []Folder{{string(to), string(to)}}
	must(t, b.RecordMissed(ctx))
	b.undo(lastTurn)
	b.holds("early", "first", "late", "first", "edited", "second") // an edit may be the person's by now, so undo asks
}
