//go:build unix

package checkpoint

import (
	"os"
	"strings"
	"testing"
	"time"
)

func TestAPlantedCopyOwesNothingToItsOriginal(t *testing.T) {
	original, copied := newSubject(t), newSubject(t)
	files := []string{
		"kept", noise(3 << 20), "changed", noise(2<<20 + 5), "src/small", "text", "empty", "", "zeros", string(make([]byte, 3<<20)),
	}
	original.disk.Write(t, files...)
	// As if they had been written long ago, so that their stamps count.
	tree := original.scan()
	for at := range original.cache.root.children {
		n := &original.cache.root.children[at]
		now, err := dir{}.stat(original.disk.At(n.name))
		must(t, err)
		n.stamp = now.stamp
	}
	want := original.disk.State(t)
	original.disk.Write(t, "changed", strings.Repeat("x", 2<<20+5))
	must(t, os.Chtimes(original.disk.At("changed"), time.Time{}, time.Unix(1, 0)))

	must(t, os.Remove(copied.Path))
	must(t, copied.PlantFrom(t.Context(), original.Folder, tree))
	copied.disk.Expect(t, want)
	theirs, _ := os.Stat(original.packs.path(1))
	if own, _ := os.Stat(copied.packs.path(1)); !os.SameFile(theirs, own) {
		t.Error("the pack was copied")
	}

	must(t, os.RemoveAll(original.store))
	copied.reopen()
	for i := 0; i < len(files); i += 2 {
		if copied.text(tree, files[i]) != files[i+1] {
			t.Errorf("its store has another %s", files[i])
		}
	}
}
