//go:build unix

package undo

import (
	"maps"
	"os"
	"path"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

// work makes random changes in one of the ways in which a sandbox works.
func (b *bench) work(t *rapid.T, outside foldertest.Folder) {
	change := func() { b.Scramble(t, ".", outside) }
	ways := []string{"turn", "commands", "no Stop hook", "service restarts", "interrupted in a tool"}
	switch way := rapid.SampledFrom(ways).Draw(t, "way"); way {
	case "turn":
		b.turn(change)
	case "commands":
		b.command(change)
		b.command(change)
	default:
		must(t, b.TurnStarts(ctx, way))
		b.tool(change)
		switch way {
		case "interrupted in a tool":
			must(t, b.ToolStarts(ctx, "id", "Bash"))
			change()
		case "service restarts":
			b.restart()
			b.tool(change)
			must(t, b.TurnEnds(ctx))
		}
	}
}

func TestUndoGivesBackTheIdenticalTreeAndCanBeUndone(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	outside := foldertest.New(t, parent)
	outside.Write(t, "a", "not shared")
	untouched := outside.State(t)
	rapid.Check(t, func(t *rapid.T) {
		b := benchIn(t, parent)
		defer b.Remove(t, ".")
		b.Scramble(t, ".", outside)
		b.Start(ctx)
		before := b.State(t)
		b.work(t, outside)
		after := b.State(t)

		undone := b.undo(lastTurn)
		b.Expect(t, before)
		if len(undone.Kept) > 0 {
			t.Fatalf("kept %+v", undone.Kept)
		}
		b.wouldDo(lastTurn, "")
		b.undo(api.UndoScope{To: undone.Before})
		b.Expect(t, after)
		outside.Expect(t, untouched)
	})
}

// Whatever both do, each path ends as the person left it if they changed it, and else as it was before.
func TestUndoKeepsEveryEditThatThePersonMadeAfterTheTurn(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	outside := foldertest.New(t, parent)
	rapid.Check(t, func(t *rapid.T) {
		b := benchIn(t, parent)
		defer b.Remove(t, ".")
		b.Scramble(t, ".", outside)
		b.Start(ctx)
		b.Scramble(t, ".", outside) // the person, before the turn
		before := b.State(t)
		b.turn(func() { b.Scramble(t, ".", outside) })
		worked := b.State(t)
		b.Scramble(t, ".", outside)
		edited := b.State(t)
		if rapid.Bool().Draw(t, "a later turn changes nothing") {
			b.turn(func() {})
		}

		b.undo(lastTurn)
		got := b.State(t)
		touched := map[string]bool{} // by the person, with the folders above
		all := maps.Clone(before)
		for _, state := range []foldertest.State{worked, edited, got} {
			maps.Copy(all, state)
		}
		for name := range all {
			for at := name; edited[name] != worked[name] && at != "."; at = path.Dir(at) {
				touched[at] = true
			}
		}
		for name := range all {
			isFolder := func(state foldertest.State) bool { return strings.HasPrefix(state[name], "d") }
			top, _, _ := strings.Cut(name, "/")
			switch {
			case edited[name] == "" && isFolder(got): // made again for a file in it
			case edited[name] == "" && isFolder(before) != isFolder(worked) && got[name] == before[name]: // nothing of theirs is lost
			case edited[name] != worked[name]:
				if got[name] != edited[name] {
					t.Fatalf("the person left %q as %q, and it is %q", name, edited[name], got[name])
				}
			case !touched[top] || !touched[name] && !isFolder(worked) && !isFolder(before) &&
				got[path.Dir(name)] == before[path.Dir(name)] && edited[path.Dir(name)] != "":
				if got[name] != before[name] {
					t.Fatalf("%q was %q before the turn, and is %q", name, before[name], got[name])
				}
			}
		}
		outside.Expect(t, nil)
	})
}

func TestUndoOfManyTurnsKeepsWhatThePersonDidBetweenThem(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	outside := foldertest.New(t, parent)
	rapid.Check(t, func(t *rapid.T) {
		b := benchIn(t, parent)
		defer b.Remove(t, ".")
		must(t, os.Mkdir(b.At("agent"), 0o755))
		must(t, os.Mkdir(b.At("person"), 0o755))
		b.Scramble(t, "agent", outside)
		b.Start(ctx)
		first, agents := b.checkpoint(), foldertest.Folder(b.At("agent")).State(t)
		for range rapid.IntRange(1, 3).Draw(t, "turns") {
			rapid.SampledFrom([]func(func()){b.turn, b.command}).Draw(t, "way")(func() { b.Scramble(t, "agent", outside) })
			b.Scramble(t, "person", outside)
			if rapid.Bool().Draw(t, "undone already") {
				b.undo(lastTurn)
			}
		}
		persons := foldertest.Folder(b.At("person")).State(t)
		b.undo(api.UndoScope{Since: first})
		foldertest.Folder(b.At("agent")).Expect(t, agents)
		foldertest.Folder(b.At("person")).Expect(t, persons)
	})
}
