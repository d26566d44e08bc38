//go:build unix

package checkpoint

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/cachedir"
	"paddock/tests/foldertest"
)

func TestWhatIsLeftOut(t *testing.T) {
	s := newSubject(t)
	s.hidden = func(path string) bool { return path == ".env" }
	s.private = func(path string) bool { return filepath.Base(path) == "node_modules" }
	s.disk.Write(t, ".gitignore", "node_modules/\n/dist\nbuild/\ntarget\n", ".env", "KEY=made-up", "huge", "",
		"node_modules/a", "", "web/node_modules/a", "", "target/CACHEDIR.TAG", cachedir.Signature+"\n# more", "target/a", "",
		"py/__pycache__/a.pyc", "",
		"dist/report.pdf", "ignored, and written by hand", "build/release.sh", "likewise", "false/CACHEDIR.TAG", "no signature",
		"action/node_modules/a", "tracked", "tagged/CACHEDIR.TAG", cachedir.Signature, "tagged/a", "tracked")
	git(t, s.disk, "init -q && git add -f action tagged/a")
	must(t, os.Truncate(s.disk.At("huge"), 150<<20))
	must(t, syscall.Mkfifo(s.disk.At("pipe"), 0o600))

	got := map[string]api.Omission{}
	must(t, s.Walk(s.scan(), func(path string, entry Entry) {
		if entry.Omitted() {
			got[path] = entry.Kind.Omission()
		}
	}))
	want := map[string]api.Omission{
		".env": api.OmitHidden, "pipe": api.OmitSpecial, "node_modules": api.OmitIgnored,
		"web/node_modules": api.OmitIgnored, "target": api.OmitIgnored, "py/__pycache__": api.OmitIgnored,
	}
	if !maps.Equal(got, want) {
		t.Errorf("left out: %v", got)
	}
	must(t, filepath.WalkDir(s.store, func(path string, entry fs.DirEntry, err error) error {
		must(t, err)
		info, err := entry.Info()
		content, _ := os.ReadFile(path)
		if err == nil && (info.Mode().Perm()&0o077 != 0 || strings.Contains(string(content), "made-up")) {
			t.Errorf("%s has mode %v, or holds what is hidden", path, info.Mode())
		}
		return err
	}))
}

func git(t *testing.T, in foldertest.Folder, args string) {
	t.Helper()
	if said, err := exec.Command("sh", "-c", `cd "$0" && git `+args, string(in)).CombinedOutput(); err != nil {
		t.Fatal(err, string(said))
	}
}

func TestAFolderThatIsHeldStaysSoWhenItIsTaggedAsACache(t *testing.T) {
	s := newSubject(t)
	s.disk.Write(t, "notes/plan", "mine")
	s.record()
	s.disk.Write(t, "notes/CACHEDIR.TAG", cachedir.Signature)
	for _, forget := range []func(){s.reopen, func() {}} {
		forget()
		if got := s.text(s.record().Tree, "notes/plan"); got != "mine" {
			t.Errorf("it holds %q", got)
		}
	}
}

func TestWhichChangesGitIgnores(t *testing.T) {
	repository := foldertest.New(t, t.TempDir())
	repository.Write(t, ".gitignore", "/folder*/above\n")
	git(t, repository, "init -q")
	s := subjectIn(t, string(repository))
	defer s.close()
	s.disk.Write(t, ".gitignore", "\ufeffbuild/\r\n*.log\n!kept.log\n", "build/tracked", "1", "build/gone", "1", "src/a", "1",
		"sub/build/a", "1", "sub/out/tracked", "1")
	git(t, s.disk, "add -f build/tracked && cd sub && git init -q && echo out >> .git/info/exclude && git add -f out")
	before := s.scan()
	s.disk.Write(t, ".gitignore", "build/\n*.log\n!kept.log\nsrc/\n", "build/tracked", "2", "build/deep/new", "", "a.log", "", "kept.log", "",
		"src/a", "2", "above/a", "", "sub/build/a", "2", "sub/out/tracked", "2", "sub/out/new", "")
	s.disk.Remove(t, "build/gone")
	after := s.scan()
	changes, err := s.Compare(before, after)
	must(t, err)
	var got []string
	ignored := s.IgnoredBetween(before, after)
	for _, change := range Listed(changes) {
		if ignored(change) {
			got = append(got, change.Path)
		}
	}
	if strings.Join(got, " ") != "a.log above/a build/deep/new build/gone sub/out/new" {
		t.Error(got)
	}
}

func TestAnEditIsSeenThoughSizeAndTimeStayTheSame(t *testing.T) {
	s := newSubject(t)
	longAgo := time.Now().Add(-time.Hour)
	for i := range 60 { // many of these fall into one tick of the clock
		content := fmt.Sprintf("%03d", i)
		s.disk.Write(t, "file", content)
		must(t, os.Chtimes(s.disk.At("file"), longAgo, longAgo))
		if got := s.text(s.scan(), "file"); got != content {
			t.Fatalf("the scan holds %s, not %s", got, content)
		}
	}
}

func TestAStampIsTrustedOnlyOnceItsTickIsOver(t *testing.T) {
	now := time.Unix(1000, 500e6)
	for changed, want := range map[time.Time]bool{
		now.Add(-time.Millisecond): false, now.Add(time.Hour): false, now.Add(-100 * time.Millisecond): true,
		time.Unix(999, 0): false, time.Unix(990, 0): true,
	} {
		if (stamp{changed: changed.UnixNano()}).isOldEnough(now) != want {
			t.Errorf("changed %v before: not %v", now.Sub(changed), want)
		}
	}
}

func TestAnUnchangedFolderIsNotReadAgainEvenAfterARestart(t *testing.T) {
	s := newSubject(t)
	for i := range 3 * batchSize {
		s.disk.Write(t, fmt.Sprint("flat/", i), fmt.Sprint(i))
	}
	tree := s.scan()
	for deadline := time.Now().Add(time.Minute); s.cache.unsaved > 0 && time.Now().Before(deadline); s.scan() {
		s.saveCache() // until the stamps are old enough, and a scan reads nothing
	}
	used := s.Used()
	s.reopen()
	if s.scan() != tree || s.cache.unsaved != 0 || s.Used() != used {
		t.Errorf("it read for a cost of %d, and stored %d bytes", s.cache.unsaved, s.Used()-used)
	}
	s.disk.Write(t, "flat/7", "8")
	if got := s.text(s.scan(), "flat/7"); got != "8" {
		t.Errorf("after an edit it holds %q", got)
	}
}

func TestAFolderThatIsTooLargeIsRefusedUnread(t *testing.T) {
	s := newSubject(t)
	const size = 16 << 20
	s.disk.Write(t, "data", noise(size))
	for i := range maxTotalSize / size * 2 {
		must(t, os.Link(s.disk.At("data"), s.disk.At(fmt.Sprint(i))))
	}
	if _, err := s.Scan(context.Background(), nil); !api.HasCode(err, api.CodeTooLarge) || s.Used() != 0 {
		t.Error(err, s.Used())
	}
}

func TestTheStoreSurvivesACrashAndItsOwnDeletion(t *testing.T) {
	s := newSubject(t)
	s.disk.Write(t, "file", "one")
	first := s.record()
	log, err := os.ReadFile(s.file("log"))
	must(t, err)
	foldertest.Folder(s.dir).Write(t, "log", string(log)+`{"id":"cut sh`, "packs/0000000002.pack.tmp", "half",
		"packs/0000000003.pack", "no index at all, as you see", "cache-1", "rubbish")
	s.reopen()
	s.disk.Write(t, "file", "two")
	second := s.record()
	s.reopen()
	if len(s.Records()) != 2 || s.text(first.Tree, "file") != "one" || s.text(second.Tree, "file") != "two" {
		t.Fatal(s.Records())
	}

	s.scan()
	must(t, os.RemoveAll(s.store))
	must(t, s.open())
	if got := s.text(s.record().Tree, "file"); got != "two" || len(s.Records()) != 1 {
		t.Error(got, s.Records())
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	s := newSubject(t)
	foldertest.Folder(s.dir).Write(t, "folder.json", `{"version": 3}`)
	if _, _, err := Open(s.store).Lock(string(s.disk)); err == nil || !strings.Contains(err.Error(), "Upgrade") {
		t.Error(err)
	}
}
