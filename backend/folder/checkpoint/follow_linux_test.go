package checkpoint

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"paddock/backend/internal/cachedir"
	"paddock/tests/foldertest"
)

func (s *subject) follow() (stop func()) {
	store := Open(s.store)
	s.unlock()
	folders, unlock, err := store.Lock(string(s.disk))
	must(s.t, err)
	s.Folder, s.unlock = folders[0], unlock
	return store.Follow(string(s.disk), nil, func() {})
}

func (s *subject) scanWith(effort Effort) Snapshot {
	s.t.Helper()
	snapshot, err := s.ScanWith(context.Background(), &Filter{Hidden: s.hidden}, effort)
	must(s.t, err)
	return snapshot
}

func TestAQuickScanFindsWhatAThoroughOneDoes(t *testing.T) {
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		s, outside := subjectIn(t, parent), foldertest.New(t, parent)
		defer s.close()
		defer s.follow()()
		for range 4 {
			s.disk.Scramble(t, "", outside)
			if quick := s.scanWith(Quick).Tree; quick != s.scan() {
				changes, _ := s.Compare(quick, s.scan())
				t.Fatalf("it missed %+v", changes)
			}
		}
	})
}

func TestAQuickScanLooksOnlyAtWhatHasChanged(t *testing.T) {
	s := newSubject(t)
	for i := range 500 {
		s.disk.Write(t, fmt.Sprint(i%20, "/", i), "")
	}
	var looks atomic.Int32
	s.hidden = func(string) bool { looks.Add(1); return false }
	defer s.follow()()
	s.scan()
	for want, work := range map[int32]func(){
		0: func() {}, 2: func() { s.disk.Write(t, "3/3", "edited") }, 3: func() { s.disk.Write(t, "4/new/file", "") },
	} {
		work()
		if looks.Store(0); s.scanWith(Quick).Tree == (Hash{}) || looks.Load() != want {
			t.Errorf("it looked at %d paths, not %d", looks.Load(), want)
		}
	}
}

func TestAQuickScanFindsWritesThatRaiseNoEvent(t *testing.T) {
	s, outside := newSubject(t), foldertest.New(t, t.TempDir())
	s.disk.Write(t, "linked", "first", "named-later", "first", "database", strings.Repeat("0", 2*pageSize),
		"tagged/"+cachedir.TagFile, cachedir.Signature, "tagged/file", "first")
	must(t, os.Link(s.disk.At("linked"), outside.At("link")))
	file, err := os.OpenFile(s.disk.At("database"), os.O_RDWR, 0)
	must(t, err)
	defer file.Close()
	mapped, err := syscall.Mmap(int(file.Fd()), 0, pageSize, syscall.PROT_WRITE, syscall.MAP_SHARED)
	must(t, err)
	defer syscall.Munmap(mapped) //nolint:errcheck // the test is over
	git(t, s.disk, "init -q")
	defer s.follow()()
	s.scan()

	expect := func(path, want string) {
		t.Helper()
		if got := s.text(s.scanWith(Quick).Tree, path); !strings.HasPrefix(got, want) {
			t.Errorf("%s holds %.10q, not %q", path, got, want)
		}
	}
	outside.Write(t, "link", "second")
	expect("linked", "second")
	copy(mapped, "second")
	expect("database", "second")
	must(t, os.Link(s.disk.At("named-later"), s.disk.At("other-name")))
	s.disk.Write(t, "other-name", "second")
	expect("named-later", "second")
	git(t, s.disk, "add tagged/file")
	expect("tagged/file", "first")
	s.disk.Write(t, "tagged/file", "second")
	expect("tagged/file", "second")
}

func TestAScanInTheBackgroundPutsOffALargeFileAndNoOtherDoes(t *testing.T) {
	s := newSubject(t)
	defer s.follow()()
	s.scan()
	s.cache.largeAfter = s.cache.largeAfter.AddDate(3000, 0, 0)
	s.disk.Write(t, "download", noise(largeFile+1), "small", "saved")
	if now := s.scanWith(Background); !now.Deferred || s.entry(now.Tree, "download").Kind != None || s.text(now.Tree, "small") != "saved" {
		t.Errorf("%+v", now)
	}
	if now := s.scanWith(Quick); now.Deferred || s.entry(now.Tree, "download").Size != largeFile+1 {
		t.Errorf("%+v", now)
	}
}
