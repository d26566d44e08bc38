//go:build unix

package undo

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"
	"testing"

	"paddock/tests/foldertest"
)

// TestMain lets the test program stand in for a service that undoes a turn.
func TestMain(m *testing.M) {
	store, folder, isService := strings.Cut(os.Getenv("UNDO_IN"), "\n")
	if !isService {
		os.Exit(m.Run())
	}
	(&bench{Sandbox: newManager(store).Of(subject("box", foldertest.Folder(folder))), t: new(testing.T)}).undo(lastTurn)
}

func TestAnUndoThatIsKilledLosesNothingAndTheNextFinishesIt(t *testing.T) {
	const folders = 40
	b := benchIn(t, t.TempDir())
	t.Cleanup(func() { b.Remove(t, ".") })
	each := func(work func(in string)) {
		for i := range folders {
			work(fmt.Sprintf("%02d/", i))
		}
	}
	b.Write(t, repository...)
	each(func(in string) {
		b.Write(t, ".git/objects/"+in+"a", in, in+"edited", strings.Repeat("first", 20_000), in+"swapped/file", "first", in+"was-file", "first")
		must(t, os.Chmod(b.At(in+"swapped"), 0o550))
		must(t, os.Chmod(b.At(in), 0o555))
	})
	b.Start(ctx)
	before := b.State(t)
	b.turn(func() {
		b.Remove(t, ".git")
		each(func(in string) {
			must(t, os.Chmod(b.At(in), 0o755))
			b.Remove(t, in+"swapped", in+"was-file")
			b.Write(t, in+"edited", "agent", in+"swapped", "agent", in+"was-file/added", "agent")
			must(t, os.Chmod(b.At(in), 0o555))
		})
	})
	b.Write(t, "mine", "my own")
	worked := b.State(t)
	before["mine"] = worked["mine"]

	// Each undo is killed once it has got further than the last: while it deletes, in .git, and while it writes.
	is := func(path string, want fs.FileMode) func() bool {
		return func() bool {
			info, err := os.Lstat(b.At(path))
			return err == nil && info.Mode().Type() == want
		}
	}
	cutShort := 0
	for _, reached := range []func() bool{
		func() bool { return !is("39/swapped", 0)() }, func() bool { return !is("20/swapped", 0)() },
		is(".git/objects/03", fs.ModeDir), is("01/swapped", fs.ModeDir), is("12/was-file", 0), is("25/swapped/file", 0),
	} {
		service := exec.Command(os.Args[0])
		service.Env = append(os.Environ(), "UNDO_IN="+b.store+"\n"+string(b.Folder))
		must(t, service.Start())
		ended := make(chan error, 1)
		go func() { ended <- service.Wait() }()
		for len(ended) == 0 && !reached() {
			continue
		}
		_ = service.Process.Kill() // it may have ended
		if <-ended != nil {
			cutShort++
		}
		for path, state := range b.State(t) {
			if state[0] == '-' && state != before[path] && state != worked[path] && !strings.Contains(path, ".paddock-restore-") {
				t.Fatalf("%s is neither old nor new", path)
			}
		}
	}
	t.Logf("%d undos were cut short", cutShort)
	b.restart()
	if undone := b.undo(lastTurn); len(undone.Kept) > 0 {
		t.Errorf("%+v", undone.Kept)
	}
	b.Expect(t, before)
}
