package checkpoint

import (
	"context"
	"crypto/rand"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

var must = foldertest.Must

// subject is a folder on disk with its store, locked.
type subject struct {
	*Folder
	t       foldertest.T
	disk    foldertest.Folder
	store   string
	hidden  func(string) bool
	private func(string) bool
	unlock  func()
}

func newSubject(t *testing.T) *subject {
	s := subjectIn(t, t.TempDir())
	t.Cleanup(s.close)
	return s
}

func subjectIn(t foldertest.T, parent string) *subject {
	s := &subject{t: t, disk: foldertest.New(t, parent), store: foldertest.New(t, parent).At("store"), unlock: func() {}}
	s.reopen()
	return s
}

func (s *subject) close() {
	s.unlock()
	s.disk.Remove(s.t, ".")
}

// reopen forgets all that is in memory, as a new service does.
func (s *subject) reopen() {
	s.t.Helper()
	s.unlock()
	folders, unlock, err := Open(s.store).Lock(string(s.disk))
	must(s.t, err)
	s.Folder, s.unlock = folders[0], unlock
}

func (s *subject) scan() Hash {
	s.t.Helper()
	snapshot, err := s.Scan(context.Background(), &Filter{Hidden: s.hidden, Private: s.private})
	must(s.t, err)
	return snapshot.Tree
}

func (s *subject) record() Record {
	s.t.Helper()
	snapshot, err := s.Scan(context.Background(), &Filter{Hidden: s.hidden, Private: s.private})
	must(s.t, err)
	record, err := s.Add(Record{ID: rand.Text(), Kind: api.OnDemand, Tree: snapshot.Tree, Files: snapshot.Files})
	must(s.t, err)
	return record
}

// toward lists the changes that lead from the folder as it is to a tree.
func (s *subject) toward(tree Hash) []Change {
	s.t.Helper()
	changes, err := s.Compare(s.scan(), tree)
	must(s.t, err)
	return changes
}

func (s *subject) restore(changes []Change) map[string]error {
	s.t.Helper()
	kept, err := s.Restore(context.Background(), changes, s.Folder)
	must(s.t, err)
	return kept
}

func (s *subject) goBack(tree Hash) {
	s.t.Helper()
	if kept := s.restore(s.toward(tree)); len(kept) > 0 {
		s.t.Fatalf("not restored: %q", kept)
	}
}

func (s *subject) entry(tree Hash, path string) Entry {
	s.t.Helper()
	entry, err := s.Lookup(tree, path)
	must(s.t, err)
	return entry
}

func (s *subject) text(tree Hash, path string) string {
	s.t.Helper()
	var content strings.Builder
	must(s.t, s.Read(s.entry(tree, path), &content))
	return content.String()
}

// noise does not compress.
func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.Read(data) // it cannot fail
	return string(data)
}
