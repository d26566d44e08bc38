//go:build unix

package copies

import (
	"flag"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/tests/foldertest"
)

// property runs with a fixed seed, unless -rapid.seed names another.
func property(t *testing.T, check func(t *rapid.T, b *bench, outside foldertest.Folder)) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		must(t, flag.Set("rapid.seed", "5"))
		must(t, flag.Set("rapid.checks", "40"))
	}
	parent := t.TempDir()
	outside := foldertest.New(t, parent)
	outside.Write(t, "a", "outside")
	untouched := outside.State(t)
	rapid.Check(t, func(t *rapid.T) {
		b := benchIn(t, foldertest.New(t, parent), foldertest.New(t, parent))
		defer b.clear()
		b.original.Write(t, "anchor", "", "in/a/b", "first")
		b.original.Scramble(t, "in", outside)
		b.send()
		b.agent.Expect(t, b.original.State(t))
		check(t, b, outside)
		outside.Expect(t, untouched)
	})
}

// A folder's mode is not applied.
func contents(t foldertest.T, folder foldertest.Folder) foldertest.State {
	state := folder.State(t)
	for path, is := range state {
		if is[0] == 'd' {
			state[path] = "d"
		}
	}
	return state
}

func TestApplyingInAnyOrderEndsInTheCopy(t *testing.T) {
	property(t, func(t *rapid.T, b *bench, outside foldertest.Folder) {
		for range 2 {
			b.agent.Scramble(t, "in", outside)
			b.apply(slices.DeleteFunc(b.pending().Changes, func(api.PendingChange) bool { return rapid.Bool().Draw(t, "left for later") })...)
		}
		for _, result := range b.applyAll() {
			equal(t, "result", result, api.AppliedFile{Folder: result.Folder, Path: result.Path})
		}
		if got, want := contents(t, b.original), contents(t, b.agent); !maps.Equal(got, want) {
			t.Fatalf("the folder is\n%q\nand the copy\n%q", got, want)
		}
		equal(t, "pending", b.listed(), "")
	})
}

func TestWhenBothSidesChangeNeitherLosesAFile(t *testing.T) {
	property(t, func(t *rapid.T, b *bench, outside foldertest.Folder) {
		sent := contents(t, b.original)
		b.agent.Scramble(t, "in", outside)
		b.original.Scramble(t, "in", outside)
		mine, theirs := contents(t, b.original), contents(t, b.agent)
		results := b.applyAll()
		after := contents(t, b.original)
		for at, is := range mine {
			if is != "d" && (is != sent[at] || theirs[at] == sent[at]) {
				equal(t, "my "+at, after[at], is)
			}
		}
		for at, is := range theirs {
			if is == "d" || is == sent[at] {
				continue
			}
			if saved := results[checkpoint.Spell(at)].SavedAs; saved != "" {
				at = checkpoint.Unspell(saved)
			}
			equal(t, "the agent's "+at, after[at], is)
		}
		for at := range after {
			equal(t, "a temporary file is left", strings.HasPrefix(path.Base(at), ".paddock"), false)
		}
		equal(t, "pending", b.listed(), "")
	})
}
