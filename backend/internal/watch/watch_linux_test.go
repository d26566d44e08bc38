package watch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func sh(t *testing.T, folder, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = folder
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func expect(t *testing.T, changes Changes, paths ...string) {
	t.Helper()
	if changes.All || !slices.Equal(changes.Paths, paths) {
		t.Fatalf("got %+v, want %q", changes, paths)
	}
}

// await follows Ready until done is true.
func await(t *testing.T, f *Feed, done func() bool) {
	t.Helper()
	for deadline := time.After(time.Minute); ; {
		select {
		case <-f.Ready():
			if done() {
				return
			}
		case <-deadline:
			t.Fatal("Ready did not fire")
		}
	}
}

func TestSubscribersShareAWatcherAndHearOnlyOfTheirFolders(t *testing.T) {
	root, watches, instances := t.TempDir(), spareWatches().Load(), spareInstances().Load()
	sh(t, root, "mkdir -p p/src p/deps/a far; ln -s p link; ln -s ../far p/out")
	skip := "deps"
	some := Subscribe(root+"/p", func(folder string) bool { return folder != skip })
	withoutDeps := spareWatches().Load()
	all := Subscribe(root+"/link", nil)
	if used := instances - spareInstances().Load(); used != 1 {
		t.Errorf("%d instances", used)
	}
	sh(t, root, "echo > p/src/f; echo >> p/src/f; echo > p/deps/a/f; echo > p/out/f")
	await(t, all, func() bool { return true })
	expect(t, some.Take(), "src/f")
	expect(t, all.Take(), "deps/a/f", "src/f")
	if all.Close(); spareWatches().Load() != withoutDeps {
		t.Error("the watches of a subscriber that left are still there")
	}
	sh(t, root, "mv p/deps p/lib")
	expect(t, some.Take(), "deps", "lib")
	sh(t, root, "echo > p/lib/a/g; mv p/src far/src; echo > far/src/g")
	expect(t, some.Take(), "lib/a/g", "src")
	skip = "lib"
	some.Refresh()
	sh(t, root, "echo > p/lib/a/h")
	expect(t, some.Take())
	if some.Close(); spareWatches().Load() != watches || spareInstances().Load() != instances {
		t.Error("not all was given back")
	}
}

func TestAMovedFolderIsNoticed(t *testing.T) {
	for _, script := range []string{
		"mv a/b/p a/b/q", "mv a z", "mv a/b/p q; mkdir a/b/p", "rmdir a/b/p", "mkdir q; mv -T q a/b/p", "mv a z; ln -s z a",
	} {
		root := t.TempDir()
		sh(t, root, "mkdir -p a/b/p")
		f := subscribe(t, root+"/a/b/p", nil)
		if sh(t, root, "mkdir a/b/x; mv a/b/x a/b/y"); f.Moved() {
			t.Fatal("a neighbour's rename counts as a move")
		}
		sh(t, root, script)
		if await(t, f, f.moved.Load); !keepsSayingAll(f) {
			t.Errorf("%s: Take does not say All", script)
		}
		sh(t, root, "mkdir -p a/b/p")
		next := subscribe(t, root+"/a/b/p", nil)
		sh(t, root, "echo > a/b/p/f")
		expect(t, next.Take(), "f")
	}
	if f := subscribe(t, filepath.Join(t.TempDir(), "missing"), nil); !f.Moved() || !f.Take().All {
		t.Error("a missing folder reads as unchanged")
	}
}

func TestAFloodSaysAllAndLosesNoWatch(t *testing.T) {
	for _, kernelOverflows := range []bool{false, true} {
		root := t.TempDir()
		f := subscribe(t, root, nil)
		if kernelOverflows {
			f.watcher.mu.Lock()
		}
		sh(t, root, "echo > first")
		for i := range maxPaths + 1 {
			if err := os.Link(root+"/first", fmt.Sprint(root, "/", i)); err != nil {
				t.Fatal(err)
			}
		}
		if sh(t, root, "mkdir -p late/r"); kernelOverflows {
			f.watcher.mu.Unlock()
		}
		if changes := f.Take(); !changes.All || len(changes.Paths) > 0 {
			t.Fatalf("All is %v, with %d paths", changes.All, len(changes.Paths))
		}
		sh(t, root, "echo > late/r/f")
		expect(t, f.Take(), "late/r/f")
	}
}

func TestAFolderWithoutAWatchIsNamedEveryTimeAndScanned(t *testing.T) {
	root := t.TempDir()
	f := subscribe(t, root, nil)
	spare := spareWatches().Swap(0)
	giveBack := func() { spareWatches().Add(spare); spare = 0 }
	defer giveBack()
	sh(t, root, "mkdir -p a/b; echo > a/b/old")
	expect(t, f.Take(), "a")
	if changes := f.Take(); !slices.Equal(changes.Unwatched, []string{"a"}) || !slices.Equal(changes.Paths, []string{"a"}) {
		t.Fatalf("got %+v", changes)
	}
	await(t, f, func() bool { return slices.Contains(f.Noticed().Paths, "a") }) // the first scan
	sh(t, root, "echo > a/b/new")
	await(t, f, func() bool { return slices.Contains(f.Noticed().Paths, "a/b/new") })

	giveBack()
	f.watcher.mu.Lock()
	f.watcher.source.(*tree).retried = time.Time{}
	f.watcher.mu.Unlock()
	if changes := f.Take(); !slices.Contains(changes.Paths, "a") || len(changes.Unwatched) > 0 {
		t.Fatalf("once there are watches again: %+v", changes)
	}
}

func TestWithoutEventsTakeSaysAllAndTheScanFindsThePaths(t *testing.T) {
	root := t.TempDir()
	sh(t, root, "mkdir -p p/src p/deps far; echo > p/src/old; echo > p/src/same; ln -s ../far p/out")
	spare := spareInstances().Swap(0)
	f := subscribe(t, root+"/p", func(folder string) bool { return folder != "deps" })
	spareInstances().Add(spare)
	if !keepsSayingAll(f) {
		t.Fatal("Take promises what it cannot know")
	}
	await(t, f, func() bool { return f.Noticed().All })
	sh(t, root, "echo > p/deps/f; echo > far/f; mv p/src/old p/src/new")
	var seen Changes
	await(t, f, func() bool {
		seen.Paths = slices.Compact(slices.Sorted(slices.Values(append(seen.Paths, f.Noticed().Paths...))))
		return len(seen.Paths) >= 2
	})
	expect(t, seen, "src/new", "src/old")
	sh(t, root, "mv p q")
	await(t, f, f.moved.Load)
}

func BenchmarkTakeWhenNothingChanged(b *testing.B) {
	f := Subscribe(b.TempDir(), nil)
	defer f.Close()
	for b.Loop() {
		f.Take()
	}
}

func keepsSayingAll(f *Feed) bool {
	first, second := f.Take(), f.Take()
	return first.All && second.All
}
