//go:build unix

package checkpoint

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"testing"
)

// A power cut can leave any part of the last segment unwritten.
func TestATornCheckpointCostsNoEarlierOneAndIsStoredAgain(t *testing.T) {
	s := newSubject(t)
	s.disk.Write(t, "first", "one")
	first, start := s.record(), s.packs.sizes[1]
	second := noise(100)
	s.disk.Write(t, "second", second)
	s.scan()
	path := s.packs.path(1)
	whole, err := os.ReadFile(path)
	must(t, err)
	for at := int(start); at < len(whole); at += 23 {
		zeroed := bytes.Clone(whole)
		clear(zeroed[at:min(at+30, len(whole))])
		for _, torn := range [][]byte{whole[:at], zeroed} {
			must(t, os.RemoveAll(s.packs.dir))
			must(t, os.Mkdir(s.packs.dir, 0o700))
			must(t, os.WriteFile(path, torn, 0o600))
			// Something else comes between, so that the torn segment is no longer the last.
			s.disk.Remove(t, "second")
			s.disk.Write(t, "between", fmt.Sprint(at))
			s.reopen()
			s.scan()
			s.disk.Write(t, "second", second)
			s.reopen()
			tree := s.scan()
			if s.reopen(); s.text(first.Tree, "first") != "one" || s.text(tree, "second") != second || s.packs.damaged {
				t.Fatalf("torn at %d of %d", at, len(whole))
			}
		}
	}
}

func TestSmallCheckpointsShareOnePack(t *testing.T) {
	s := newSubject(t)
	for i := range 30 {
		s.disk.Write(t, "file", fmt.Sprint(i))
		if s.record(); i%10 == 0 {
			s.reopen()
		}
	}
	s.reopen()
	for i, record := range s.Records() {
		if got := s.text(record.Tree, "file"); got != fmt.Sprint(i) {
			t.Errorf("checkpoint %d holds %q", i, got)
		}
	}
	if len(s.packs.sizes) != 1 || len(s.Records()) != 30 {
		t.Error(s.packs.sizes, len(s.Records()))
	}
}

func TestNoFileIsReplacedBeforeItsSuccessorIsSynced(t *testing.T) {
	s := newSubject(t)
	s.disk.Write(t, "dir/file", "old")
	tree := s.scan()
	s.disk.Write(t, "dir/file", "new")
	want, changes := s.disk.State(t), s.toward(tree)
	w, err := s.beginRestore(context.Background(), s.Folder)
	must(t, err)
	w.syncer.note(os.ErrDeadlineExceeded) // as a failing disk would
	if err := w.restore(changes); err == nil {
		t.Error("it reported no failure")
	}
	must(t, w.finish())
	s.disk.Expect(t, want)
}

func TestMoreFilesThanOneBatchComeBack(t *testing.T) {
	s := newSubject(t)
	for i := range maxStaged + fewFiles {
		s.disk.Write(t, fmt.Sprint(i%7, "/", i), fmt.Sprint(i))
	}
	want, tree := s.disk.State(t), s.scan()
	s.disk.Remove(t, ".")
	s.goBack(tree)
	s.disk.Expect(t, want)
}
