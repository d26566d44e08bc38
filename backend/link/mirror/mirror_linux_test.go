package mirror

import (
	"context"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"paddock/backend/internal/cachedir"
	"paddock/tests/foldertest"
)

var must = foldertest.Must

// sides are a folder of the service's and its mirror in a pod.
type sides struct {
	*Pair
	t           foldertest.T
	here, there foldertest.Folder
	top, drafts foldertest.Folder
	served      chan struct{}
}

func newSides(t foldertest.T, parent string) *sides {
	s := &sides{t: t, here: foldertest.New(t, parent), top: foldertest.New(t, parent), drafts: foldertest.New(t, parent)}
	s.there = foldertest.Folder(s.top.At("folder"))
	return s
}

func (s *sides) open(folder Folder, running bool) {
	s.t.Helper()
	ours, theirs := net.Pipe()
	s.served = make(chan struct{})
	go func() {
		defer close(s.served)
		_ = Serve(theirs, string(s.top), func() error { return nil }) // the pair tells
		theirs.Close()
	}()
	folder.Here, folder.There = string(s.here), "folder"
	var err error
	s.Pair, err = Open(ours, Options{Folders: []Folder{folder}, Staging: string(s.drafts), Owner: -1, Running: running})
	must(s.t, err)
}

// cut ends the stream, as a pod's end does.
func (s *sides) cut() {
	s.stream.Close()
	<-s.served
	must(s.t, s.inTurn(context.Background(), func() error { return nil }))
}

func (s *sides) sync() {
	s.t.Helper()
	must(s.t, s.Sync(context.Background(), false))
}

// both checks files, given as path and content in turn.
func (s *sides) both(pairs ...string) {
	s.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if here, there := s.here.Text(pair[0]), s.there.Text(pair[0]); here != pair[1] || there != pair[1] {
			s.t.Fatalf("%s is %q here and %q there, not %q", pair[0], here, there, pair[1])
		}
	}
}

// scramble leaves folders open to their owner, since only a keeper is root, and no mode that is not mirrored.
func scramble(t *rapid.T, f, outside foldertest.Folder) {
	f.Scramble(t, ".", outside)
	must(t, filepath.WalkDir(string(f), func(path string, entry fs.DirEntry, err error) error {
		if info, _ := os.Lstat(path); err == nil && entry.IsDir() && info.Mode() != fs.ModeDir|info.Mode().Perm()|0o700 {
			return os.Chmod(path, 0o755)
		}
		return err
	}))
}

func TestEitherSidesChangesReachTheOther(t *testing.T) {
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		s, outside := newSides(t, parent), foldertest.New(t, parent)
		outside.Write(t, "a", "untouched")
		untouched := outside.State(t)
		scramble(t, s.here, outside)
		s.open(Folder{}, false)
		defer func() { s.cut() }()
		s.there.Expect(t, s.here.State(t))
		for _, step := range rapid.SliceOfN(rapid.SampledFrom([]string{"here", "there", "there, unseen", "both"}), 1, 4).Draw(t, "steps") {
			// The turn keeps the background's fetches out of a scramble's own reading.
			s.turn <- struct{}{}
			if step == "here" || step == "both" {
				scramble(t, s.here, outside)
			}
			want := s.here.State(t)
			if step != "here" {
				scramble(t, s.there, outside)
				want = s.there.State(t)
			}
			<-s.turn
			if step == "there, unseen" {
				s.cut()
				s.open(Folder{PodLeads: true}, false)
			}
			if s.sync(); step == "both" {
				s.sync()
				want = s.there.State(t)
			}
			s.here.Expect(t, want)
			s.there.Expect(t, want)
		}
		outside.Expect(t, untouched)
	})
}

func TestThePodsVersionHoldsIfBothHaveChanged(t *testing.T) {
	s := newSides(t, t.TempDir())
	s.here.Write(t, "contested", "first", "gone/old", "first")
	s.open(Folder{}, false)
	defer s.cut()
	s.turn <- struct{}{}
	s.here.Write(t, "contested", "the service's", "sent", "new")
	s.here.Remove(t, "gone")
	s.there.Write(t, "contested", "the agent's", "gone/new", "the agent's")
	<-s.turn
	s.sync()
	s.both("contested", "the agent's", "sent", "new", "gone/new", "the agent's", "gone/old", "<none>")
}

func TestWhichSideHoldsAsItOpens(t *testing.T) {
	for name, c := range map[string]struct {
		folder        Folder
		running, lost bool
		want          string
	}{
		"after a stop":              {want: "the service's"},
		"after an eviction":         {folder: Folder{PodLeads: true}, want: "the agent's"},
		"after a service's restart": {running: true, want: "the agent's"},
		"on a new volume":           {folder: Folder{PodLeads: true}, lost: true, want: "the service's"},
		"read-only":                 {folder: Folder{PodLeads: true, ReadOnly: true}, running: true, want: "the service's"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSides(t, t.TempDir())
			s.here.Write(t, "file", "the service's")
			s.open(Folder{}, false)
			s.cut()
			if s.there.Write(t, "file", "the agent's"); c.lost {
				s.top.Remove(t, ".")
			}
			s.open(c.folder, c.running)
			defer s.cut()
			s.sync()
			s.both("file", c.want)
		})
	}
}

func TestDependenciesAndCachesStayInThePod(t *testing.T) {
	s := newSides(t, t.TempDir())
	s.here.Write(t, "action/node_modules/tracked", "first")
	s.open(Folder{Own: []string{"node_modules"}}, false)
	s.turn <- struct{}{}
	s.there.Write(t, "node_modules/a", "own", "target/"+cachedir.TagFile, cachedir.Signature, "action/node_modules/tracked", "second")
	<-s.turn
	must(t, s.Finish(t.Context()))
	s.both("action/node_modules/tracked", "second")
	if got := len(s.here.State(t)); got != 3 {
		t.Error("the service has", s.here.State(t))
	}
	s.cut()
	s.open(Folder{Own: []string{"node_modules"}}, false)
	defer s.cut()
	if s.there.Text("node_modules/a") != "own" {
		t.Error("a start has removed the sandbox's own folder")
	}
}

func TestAPathFromThePodCannotLeaveTheFolder(t *testing.T) {
	parent := t.TempDir()
	here, outside := foldertest.New(t, parent), foldertest.New(t, parent)
	must(t, os.Symlink(string(outside), here.At("link")))
	tree, err := openTree(string(here), t.TempDir(), -1, func(string) bool { return false })
	must(t, err)
	defer tree.close()
	must(t, tree.refresh(true))
	for _, path := range []string{"../" + filepath.Base(string(outside)) + "/made", outside.At("made"), "link/made", "."} {
		outcomes, _, err := tree.write([]Change{{Path: path, New: Entry{Mode: fs.ModeDir | 0o755}}}, strings.NewReader(""))
		if must(t, err); outcomes[0] == done {
			t.Error(path, "was written")
		}
	}
	outside.Expect(t, foldertest.State{})
}
