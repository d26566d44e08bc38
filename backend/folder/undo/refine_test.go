//go:build unix

package undo

import (
	"os"
	"strings"
	"testing"
)

func TestUndoSaysWhereAHiddenFileHasBeenMovedTo(t *testing.T) {
	b := benchIn(t, t.TempDir())
	b.hide(func(path string) bool { return strings.HasSuffix(path, ".env") })
	b.Write(t, "api/.env", "key", "api/main.go", "first")
	b.Start(ctx)
	b.turn(func() { must(t, os.Rename(b.At("api"), b.At("server"))) })
	if kept := b.undo(lastTurn).Kept; len(kept) != 1 || !strings.Contains(kept[0].Reason, "moved to server/.env") {
		t.Errorf("%+v", kept)
	}
	b.holds("api/main.go", "first", "server/.env", "key")
}
