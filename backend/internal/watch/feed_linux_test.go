package watch

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func subscribe(t *testing.T, folder string, enter func(string) bool) *Feed {
	t.Helper()
	f := Subscribe(folder, enter)
	t.Cleanup(f.Close)
	return f
}

// listing describes every entry so that any change to it shows.
func listing(t *testing.T, root string) map[string]string {
	t.Helper()
	entries := map[string]string{}
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == root {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content := []byte{}
		if info.Mode().IsRegular() {
			content, err = os.ReadFile(name)
		}
		entries[name[len(root)+1:]] = fmt.Sprint(info.Mode(), info.Sys().(*syscall.Stat_t).Ino, string(content))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func includes(changes Changes, relative string) bool {
	return changes.All || relative != "." && (slices.Contains(changes.Paths, relative) || includes(changes, path.Dir(relative)))
}

func TestTakeHasEveryDifferenceBetweenTwoListings(t *testing.T) {
	for seed := range uint64(4) {
		random, root := rand.New(rand.NewPCG(seed, 1)), t.TempDir()
		pick := func() string {
			name := root
			for range 1 + random.IntN(4) {
				name += "/" + string(rune('a'+random.IntN(3)))
			}
			return name
		}
		feed, before := subscribe(t, root, nil), listing(t, root)
		for round := range 300 {
			for range 1 + random.IntN(12) {
				switch random.IntN(10) { // many of these fail, which changes nothing
				case 0, 1, 2:
					_ = os.MkdirAll(pick(), 0o755)
				case 3, 4, 5:
					_ = os.WriteFile(pick(), fmt.Append(nil, round), 0o644)
				case 6:
					_ = unix.Rename(pick(), pick())
				case 7:
					_ = unix.Renameat2(unix.AT_FDCWD, pick(), unix.AT_FDCWD, pick(), unix.RENAME_EXCHANGE)
				case 8:
					_ = os.Chmod(pick(), 0o700|fs.FileMode(random.IntN(64)))
				case 9:
					_ = os.RemoveAll(pick())
				}
			}
			changes, now := feed.Take(), listing(t, root)
			if changes.All {
				t.Fatalf("seed %d, round %d: Take gave up", seed, round)
			}
			for _, entries := range []map[string]string{before, now} {
				for relative := range entries {
					if before[relative] != now[relative] && !includes(changes, relative) {
						t.Fatalf("seed %d, round %d: %s changed, but Take says %v", seed, round, relative, changes.Paths)
					}
				}
			}
			if again := feed.Take(); again.All || len(again.Paths) > 0 {
				t.Fatalf("seed %d, round %d: nothing changed, but Take says %+v", seed, round, again)
			}
			before = now
		}
	}
}
