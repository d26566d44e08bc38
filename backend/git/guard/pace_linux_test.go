package guard

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheGuardRestsUntilAFolderChanges(t *testing.T) {
	p, folder := &pace{noticed: make(chan struct{}, 1)}, t.TempDir()
	changes := p.subscribe(folder)
	rests := func() <-chan struct{} {
		changes.Take()
		_, noticed := p.wait(false)
		return noticed
	}
	noticed := rests()
	if noticed == nil {
		t.Fatal("it does not rest")
	}
	if err := os.Mkdir(filepath.Join(folder, ".git"), 0o755); err != nil {
		t.Fatal(err)
	}
	if <-noticed; rests() != nil {
		t.Error("it rests right after a change")
	}
	changes.Close()
	for range 2 {
		if rests() != nil {
			t.Error("it rests where no event would wake it")
		}
	}
}
