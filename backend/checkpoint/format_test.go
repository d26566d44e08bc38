//go:build unix

package checkpoint

import (
	"os"
	"strings"
	"testing"

	"paddock/backend/api"
)

// testdata/version1 was written by the first release. Never write it again.
func TestTheFirstFormatOpens(t *testing.T) {
	s := newSubject(t)
	must(t, os.RemoveAll(s.dir))
	must(t, os.CopyFS(s.dir, os.DirFS("testdata/version1")))
	s.reopen()
	records := s.Records()
	if len(records) != 2 || !records[0].Pinned || records[0].Kind != api.AtTurnStart || !records[1].Worked || records[1].From != records[0].Tree || s.Budget() != 1<<30 {
		t.Fatalf("%+v", records)
	}
	if kept := s.restore(s.toward(records[0].Tree)); len(kept) != 1 || s.entry(records[0].Tree, ".env").Kind != Hidden {
		t.Error(kept)
	}
	state := s.disk.State(t)
	if s.disk.Text("src/run.sh") != "echo hi\n" || s.disk.Text("pieces") != strings.Repeat("a", pieceSize)+"b" ||
		!strings.HasPrefix(state["src/run.sh"], "-rwxr-x---") || !strings.HasSuffix(state["link"], " src/run.sh") || state["empty"] != "drwx------ " {
		t.Errorf("%q", state)
	}
}
