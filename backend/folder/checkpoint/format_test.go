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
	s := opened(t, "testdata/version1")
	records := s.Records()
	if len(records) != 2 || !records[0].Pinned || records[0].Kind != api.AtTurnStart || !records[1].Worked ||
		records[1].From != records[0].Tree || s.Budget() != 1<<30 {
		t.Fatalf("%+v", records)
	}
	if kept := s.restore(s.toward(records[0].Tree)); len(kept) != 1 || s.entry(records[0].Tree, ".env").Kind != Hidden {
		t.Error(kept)
	}
	state := s.disk.State(t)
	if s.disk.Text("src/run.sh") != "echo hi\n" || s.disk.Text("pieces") != strings.Repeat("a", pieceSize)+"b" ||
		!strings.HasPrefix(state["src/run.sh"], "-rwxr-x---") || !strings.HasSuffix(state["link"], " src/run.sh") ||
		state["empty"] != "drwx------ " {
		t.Errorf("%q", state)
	}
}

// opened is a subject with the store of an earlier release.
func opened(t *testing.T, fixture string) *subject {
	s := newSubject(t)
	must(t, os.RemoveAll(s.dir))
	must(t, os.CopyFS(s.dir, os.DirFS(fixture)))
	s.reopen()
	return s
}

func TestTheFirstFormatIsAddedToAndNothingReadsAsChanged(t *testing.T) {
	s := opened(t, "testdata/version1")
	old := s.Records()[0].Tree
	s.restore(s.toward(old))
	s.disk.Write(t, "video", "was too large", "dist/app", "was ignored", "new", noise(2*pieceSize))
	old, err := s.Edit(old, []Change{
		{Path: "video", New: Entry{Kind: Large, Size: 13, Hash: Hash{1}}}, {Path: "dist", New: Entry{Kind: Ignored}}, {Path: ".env"},
	})
	must(t, err)
	added := s.record()
	must(t, s.Keep("old", old))
	must(t, s.Prune(func(Record) bool { return true }))

	s.reopen()
	changes, err := s.Compare(old, added.Tree)
	if listed := Listed(changes); err != nil || len(listed) != 1 || listed[0].Path != "new" {
		t.Errorf("%+v, %v", listed, err)
	}
	s.restore(s.toward(old))
	if s.disk.Text("video")+s.disk.Text("dist/app")+s.disk.Text("new") != "was too largewas ignored<none>" ||
		len(s.text(added.Tree, "new")) != 2*pieceSize {
		t.Errorf("%.200q", s.disk.State(t))
	}
	if len(s.Records()) != 3 || s.settings.Version != formatVersion || s.text(old, "pieces") != strings.Repeat("a", pieceSize)+"b" {
		t.Error(s.Records(), s.settings)
	}
}

// Never write testdata/version2 again either.
func TestTheSecondFormatOpens(t *testing.T) {
	s := opened(t, "testdata/version2")
	tree := s.Records()[1].Tree
	s.goBack(tree)
	info, err := os.Stat(s.disk.At("sparse"))
	if err != nil || info.Size() != 5<<30 || s.disk.Text("chunks") != strings.Repeat("a line\n", 200_000) || s.disk.Text("small") != "second" {
		t.Error("other content came back:", err)
	}
	if s.scan() != tree || s.packs.damaged {
		t.Error("it reads as changed or damaged")
	}
}
