package program

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"paddock/backend/home"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func script(version string) []byte {
	return []byte("#!/bin/sh\necho " + Stamp(home.Release{Version: version}))
}

// carrying is a paddock in that folder, which carries a service of its version.
func carrying(folder, version string) Service {
	var packed bytes.Buffer
	content := gzip.NewWriter(&packed)
	must(content.Write(script(version)))
	must(0, content.Close())
	return Service{Home: home.At(folder), Paddock: filepath.Join(folder, "paddock"), Release: home.Release{Version: version},
		Packed: packed.String()}
}

func TestOnlyItsOwnServiceBesideItIsUsed(t *testing.T) {
	folder := t.TempDir()
	beside := filepath.Join(folder, name)
	must(0, os.WriteFile(beside, script("1"), 0o755))
	if found := must(carrying(folder, "1").find(t.Context())); found != beside {
		t.Error("of its version:", found)
	}
	if found := must(carrying(folder, "2").find(t.Context())); found == beside {
		t.Error("it took that of another version")
	}
	if os.Chown(beside, 4242, 4242) == nil && must(carrying(folder, "1").find(t.Context())) == beside { // only root can give it away
		t.Error("it took another user's")
	}
	must(0, os.Remove(beside))
	if _, err := (Service{Paddock: filepath.Join(folder, "paddock")}).find(t.Context()); !strings.Contains(err.Error(), "make build") {
		t.Error("with none:", err)
	}
}

func TestItIsUnpackedOnceAndMended(t *testing.T) {
	s := carrying(t.TempDir(), "1")
	var (
		all   sync.WaitGroup
		files [4]os.FileInfo
	)
	for i := range files {
		all.Go(func() { files[i] = must(os.Stat(must(s.unpacked(t.Context())))) })
	}
	all.Wait()
	for _, file := range files {
		if !os.SameFile(file, files[0]) || file.Mode() != 0o700 {
			t.Error("unpacked again, or for others too:", file.Mode())
		}
	}
	must(0, os.Truncate(must(s.find(t.Context())), 0))
	if got := must(os.ReadFile(must(s.unpacked(t.Context())))); !bytes.Equal(got, script("1")) {
		t.Errorf("after damage: %q", got)
	}
}

func TestAnotherVersionGoesOnceItHasEnded(t *testing.T) {
	folder := t.TempDir()
	earlier, later := must(carrying(folder, "1").find(t.Context())), carrying(folder, "2")
	running := useOf(earlier)
	must(running.TryRLock())
	must(later.find(t.Context()))
	must(os.Stat(earlier))
	must(0, running.Close())
	must(later.find(t.Context()))
	if left := must(os.ReadDir(later.folder())); len(left) != 1 || left[0].Name() != later.checksum() {
		t.Error(left)
	}
}

func TestWithNoUsableDiskItRunsFromMemory(t *testing.T) {
	unwritable, unrunnable := carrying(t.TempDir(), "1"), carrying(t.TempDir(), "1")
	must(0, os.WriteFile(unwritable.Home.Data, nil, 0o600))
	must(0, os.Chmod(must(unrunnable.find(t.Context())), 0o600))
	for _, s := range []Service{unwritable, unrunnable} {
		if found := must(s.find(t.Context())); !strings.HasPrefix(found, descriptors) || !bytes.Equal(must(os.ReadFile(found)), script("1")) {
			t.Error(found)
		}
	}
}
