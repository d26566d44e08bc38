//go:build unix

package checkpoint

import (
	"context"
	"errors"
	"os"
	"testing"

	"pgregory.net/rapid"

	"paddock/tests/foldertest"
)

func TestAnyStateComesBackFromAnyOther(t *testing.T) {
	parent := t.TempDir()
	outside := foldertest.New(t, parent)
	outside.Write(t, "a", "not shared", "b/a", "nor this")
	untouched := outside.State(t)
	rapid.Check(t, func(t *rapid.T) {
		s := subjectIn(t, parent)
		defer s.close()
		s.disk.Scramble(t, ".", outside)
		first, firstTree := s.disk.State(t), s.scan()
		s.disk.Scramble(t, ".", outside)
		second, secondTree := s.disk.State(t), s.scan()
		if rapid.Bool().Draw(t, "restart") {
			s.reopen()
		}
		s.goBack(firstTree)
		s.disk.Expect(t, first)
		s.goBack(secondTree)
		s.disk.Expect(t, second)
		outside.Expect(t, untouched)
	})
}

func TestFilesOfManyPiecesComeBack(t *testing.T) {
	s := newSubject(t)
	piece := noise(pieceSize)
	s.disk.Write(t, "exact", piece, "over", piece+"x", "twice", piece+piece, "under", piece[1:])
	want, tree := s.disk.State(t), s.scan()
	s.disk.Remove(t, "exact", "over", "under")
	s.disk.Write(t, "twice", piece+"y"+piece)
	s.goBack(tree)
	s.disk.Expect(t, want)
}

func TestWhatChangedAfterTheScanIsKept(t *testing.T) {
	s := newSubject(t)
	s.disk.Write(t, "edited", "old", "deleted", "old", "chmod", "old", "dir/file", "old")
	tree := s.scan()
	s.disk.Write(t, "edited", "new", "added", "new", "new/file", "new", "chmod", "new", "dir/file", "new")
	s.disk.Remove(t, "deleted")
	changes := s.toward(tree)

	stamped, err := os.Stat(s.disk.At("edited"))
	must(t, err)
	s.disk.Write(t, "edited", "own", "added", "own", "deleted", "own", "new/own", "own", "other/file", "new")
	must(t, os.Chtimes(s.disk.At("edited"), stamped.ModTime(), stamped.ModTime()))
	must(t, os.Chmod(s.disk.At("chmod"), 0o755))
	s.disk.Remove(t, "dir")
	must(t, os.Symlink("other", s.disk.At("dir")))
	want := s.disk.State(t)
	delete(want, "new/file")

	kept := s.restore(changes)
	s.disk.Expect(t, want)
	for path, why := range map[string]error{
		"edited": ErrChanged, "added": ErrChanged, "deleted": ErrChanged, "chmod": ErrChanged, "new": ErrNotEmpty, "dir/file": ErrInTheWay,
	} {
		if !errors.Is(kept[path], why) {
			t.Errorf("%s: %v, not %v", path, kept[path], why)
		}
	}
}

func TestWhatNoCheckpointHoldsIsNeverTouched(t *testing.T) {
	s := newSubject(t)
	s.hidden = func(path string) bool { return path == "new/.env" }
	tree := s.scan()
	s.disk.Write(t, "new/.env", "key")
	if kept := s.restore(s.toward(tree)); !errors.Is(kept["new/.env"], ErrNotHeld) || s.disk.Text("new/.env") != "key" {
		t.Error(kept)
	}
}

func TestAFileWhoseCopyIsDamagedIsNotOverwritten(t *testing.T) {
	s := newSubject(t)
	s.disk.Write(t, "file", "first")
	tree := s.scan()
	s.disk.Write(t, "file", "the only copy")
	changes := s.toward(tree)
	at := s.packs.index[changes[0].Old.Hash]
	pack, err := os.OpenFile(s.packs.path(at.pack), os.O_WRONLY, 0)
	must(t, err)
	_, err = pack.WriteAt([]byte("??"), at.offset+2)
	must(t, errors.Join(err, pack.Close()))

	if kept := s.restore(changes); !errors.Is(kept["file"], ErrNotHeld) || s.disk.Text("file") != "the only copy" {
		t.Fatal(kept, s.disk.Text("file"))
	}
	if got := s.text(s.scan(), "file"); got != "the only copy" {
		t.Errorf("the next scan holds %q", got)
	}
}

func TestTheFolderItselfComesBackButNotThroughALink(t *testing.T) {
	s := newSubject(t)
	s.disk.Write(t, "src/main.go", "package main")
	want, tree := s.disk.State(t), s.scan()
	s.disk.Remove(t, ".")
	changes := s.toward(tree)

	outside := foldertest.New(t, t.TempDir())
	must(t, os.Symlink(string(outside), string(s.disk)))
	_, scanErr := s.Scan(context.Background(), nil)
	if _, err := s.Restore(context.Background(), changes, s.Folder); err == nil || scanErr == nil {
		t.Error("a link was taken for the folder:", err, scanErr)
	}
	outside.Expect(t, nil)

	must(t, os.Remove(string(s.disk)))
	s.goBack(tree)
	s.disk.Expect(t, want)
}

func TestContentCanComeFromAnotherFolder(t *testing.T) {
	home, private := newSubject(t), newSubject(t)
	home.disk.Write(t, "a", "home", "b", "gone")
	private.disk.Write(t, "a", "private", "deep/c", "new")
	changes, err := Compare(home.Folder, home.scan(), private.Folder, private.scan())
	must(t, err)
	kept, err := home.Restore(context.Background(),
		append(changes, Change{Path: "../out", New: private.entry(private.scan(), "a")}), private.Folder)
	if err != nil || len(kept) != 1 || !errors.Is(kept["../out"], errBadPath) {
		t.Fatal(kept, err)
	}
	home.disk.Expect(t, private.disk.State(t))
}
