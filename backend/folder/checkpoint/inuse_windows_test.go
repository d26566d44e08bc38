package checkpoint

import (
	"os"
	"testing"
)

// Windows deletes no file that is open, be it by Paddock itself.
func TestAPackThatACrashLeftEmptyIsDropped(t *testing.T) {
	s := newSubject(t)
	s.disk.Write(t, "first", "one")
	first := s.record()
	must(t, os.WriteFile(s.packs.path(s.packs.last+1), nil, 0o600))
	if s.reopen(); s.text(first.Tree, "first") != "one" {
		t.Error("the checkpoint is lost")
	}
}

func TestAFileThatStaysOpenIsNamedAndTheRestComesBack(t *testing.T) {
	s := newSubject(t)
	s.disk.Write(t, "held", "one", "src/free", "one")
	tree, before := s.scan(), s.disk.State(t)
	s.disk.Write(t, "held", "second", "src/free", "second", "src/new/file", "second")
	holder, err := os.Open(s.disk.At("held"))
	must(t, err)
	kept := s.restore(s.toward(tree))
	if holder.Close(); len(kept) != 1 || kept["held"] == nil || s.disk.Text("held")+s.disk.Text("src/free") != "secondone" {
		t.Errorf("kept %v", kept)
	}
	s.goBack(tree)
	s.disk.Expect(t, before)
}
