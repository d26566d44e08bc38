//go:build unix

package undo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"paddock/backend/api"
)

// listed writes the changes as "modified a (both)".
func (b *bench) listed(want string) {
	b.t.Helper()
	changes, err := b.Changes(ctx, Range{}, false)
	must(b.t, err)
	var rows []string
	for _, c := range changes.Changes {
		marks := strings.TrimSpace(string(c.By) + map[bool]string{true: " ignored"}[c.Ignored])
		rows = append(rows, strings.TrimSuffix(fmt.Sprintf("%s %s (%s)", c.Change, c.Path, marks), " ()"))
	}
	if got := strings.Join(rows, ", "); got != want {
		b.t.Fatalf("the changes are %q, not %q", got, want)
	}
}

// follow starts the watch, and returns the gaps that it shows and a way to wait for news.
func (b *bench) follow(t *testing.T) (gaps <-chan Gap, await func(func() bool)) {
	news, shown := make(chan struct{}, 1), make(chan Gap, 10)
	b.manager.Changed = func() {
		select {
		case news <- struct{}{}:
		default:
		}
	}
	b.Follow(ctx, func(_ context.Context, gap Gap) { shown <- gap })
	t.Cleanup(b.Unfollow)
	return shown, func(arrived func() bool) {
		for !arrived() {
			<-news
		}
	}
}

func TestASaveDuringATurnIsThePersons(t *testing.T) {
	save := func(b *bench) { b.Write(t, "tracked", "mine", "untracked", "mine", "spared", "mine") }
	clean := func(b *bench) { b.Write(t, "tracked", "first"); b.Remove(t, "untracked") }
	for when, play := range map[string]func(*bench){
		"between two tools": func(b *bench) {
			save(b)
			b.tool(func() { clean(b) })
		},
		"between two calls": func(b *bench) {
			save(b)
			b.command(func() { clean(b) })
		},
		"while a card waits": func(b *bench) {
			must(t, b.ToolStarts(ctx, "id", "Bash"))
			b.ToolWaits("id")
			save(b)
			must(t, b.ToolAllowed(ctx, "id"))
			clean(b)
			must(t, b.ToolEnds(ctx, "id", "Bash"))
		},
		"after a denial that has no end": func(b *bench) {
			b.ToolWaits("denied")
			must(t, b.ToolStarts(ctx, "denied", "Bash"))
			save(b)
			b.tool(func() { clean(b) })
		},
	} {
		t.Log(when)
		b := started(t, "tracked", "first")
		must(t, b.TurnStarts(ctx, "tidy up"))
		b.tool(b.writes("agent", ""))
		play(b)
		b.Write(t, "late", "mine")
		must(t, b.TurnEnds(ctx))
		b.listed("added agent, added late (you), added spared (you), modified tracked (both), deleted untracked (both)")
		diff, err := b.Diff(ctx, Range{}, api.FileRef{Folder: string(b.Folder), Path: "tracked"})
		if must(t, err); diff.Hunks[0].Lines[0].Text != "mine" {
			t.Errorf("%+v", diff)
		}
		b.undo(lastTurn)
		b.holds("agent", "<none>", "tracked", "mine", "untracked", "mine", "spared", "mine", "late", "mine")
	}
}

func TestAToolIsStillAtWorkWhenOneBesideItEnds(t *testing.T) {
	b := started(t)
	must(t, b.ToolStarts(ctx, "long", "Bash"))
	b.tool(b.writes("short", ""))
	b.Write(t, "long", "")
	b.tool(func() {})
	must(t, b.ToolEnds(ctx, "long", "Bash"))
	b.wouldDo(lastTurn, "delete long, delete short")
}

func TestASecondSandboxsWorkIsNotMarkedAsThePersons(t *testing.T) {
	one := started(t)
	two := one.another("two", one.Folder)
	one.turn(one.writes("one", ""))
	two.turn(two.writes("two", ""))
	one.Write(t, "mine", "")
	one.listed("added mine (you), added one, added two")
}

func TestIgnoredFilesAreUndoneAndFoldedAway(t *testing.T) {
	b := started(t, ".gitignore", "build/", "build/release.sh", "by hand", "notes/plan", "by hand")
	b.turn(b.writes(".gitignore", "build/\nnotes/", "build/release.sh", "agent", "build/out", "", "notes/plan", "agent"))
	b.listed("modified .gitignore, added build/out (ignored), modified build/release.sh (ignored), modified notes/plan")
	b.undo(lastTurn)
	b.holds("build/release.sh", "by hand", "notes/plan", "by hand", "build/out", "<none>")
}

func TestASaveDuringALongCommandIsStoredUnasked(t *testing.T) {
	b := started(t, "file", "first", "untouched", "first")
	_, await := b.follow(t)
	must(t, b.ToolStarts(ctx, "id", "Bash"))
	revision := b.manager.Summary(b.ID).Revision
	b.Write(t, "file", "mine")
	await(func() bool { now := b.manager.Summary(b.ID); return now.Revision > revision && now.Changed == 1 })
	list, err := b.Checkpoints()
	must(t, err)
	b.Write(t, "file", "agent")
	must(t, b.ToolEnds(ctx, "id", "Bash"))
	if notes := b.notes(lastTurn); strings.Contains(notes, "interrupted") {
		t.Error(notes)
	}
	b.undo(api.UndoScope{To: list[0].ID})
	b.holds("file", "mine")
}

func TestAToolThatWasRecordedInPartAndHasNoEndIsUndoneWithAWarning(t *testing.T) {
	b := started(t, "a", "first")
	must(t, b.ToolStarts(ctx, "id", "Bash"))
	b.Remove(t, "a")
	must(t, b.Check(ctx))
	b.turn(func() {})
	b.wouldDo(lastTurn, "restore a")
	if notes := b.notes(lastTurn); !strings.Contains(notes, "interrupted") {
		t.Error(notes)
	}
}

func TestNothingRunsWhileACheckpointFails(t *testing.T) {
	b := started(t, "a", "first")
	gaps, _ := b.follow(t)
	refused := func() Gap {
		t.Helper()
		_, err := b.Call(ctx, Agent, "sh")
		for _, err := range []error{err, b.ToolStarts(ctx, "id", "Bash"), b.ToolAllowed(ctx, "id")} {
			if !api.HasCode(err, api.CodeUnprotected) {
				t.Fatal(err)
			}
		}
		return <-gaps
	}
	breakStore := func() { must(t, errors.Join(os.Rename(b.store, b.store+".away"), os.WriteFile(b.store, nil, 0o600))) }
	fixStore := func() { must(t, errors.Join(os.Remove(b.store), os.Rename(b.store+".away", b.store))) }

	breakStore()
	b.Waive(refused())
	must(t, b.AwaitProtection(ctx))
	b.command(func() {})

	// The yes was for that failure, and the next gap closes by itself.
	fixStore()
	b.command(func() {})
	breakStore()
	refused()
	fixStore()
	must(t, b.AwaitProtection(ctx))
	b.command(func() {})
}

func TestWhatCannotBeReadNeedsAYesUnlessTheWorkMadeIt(t *testing.T) {
	deep := strings.Repeat("d/", 201) // which root cannot have read either
	b := started(t, "mine/"+deep+"file", "")
	gaps, _ := b.follow(t)
	if err := b.Check(ctx); !api.HasCode(err, api.CodeUnprotected) {
		t.Fatal(err)
	}
	gap := <-gaps
	if len(gap.Unreadable) != 1 || !strings.HasPrefix(gap.Unreadable[0], b.At("mine")) {
		t.Fatal(gap)
	}
	b.Waive(gap)
	b.command(b.writes("agent/"+deep+"file", ""))
	b.command(func() {})

	b.Unfollow()
	b.Waiver = func() Waiver { return Waiver{Unreadable: gap.Unreadable} }
	b.restart()
	b.follow(t)
	must(t, b.Check(ctx))
}

func TestASaveThatWasPutBackIsNotTheSandboxesToo(t *testing.T) {
	b := started(t, "notes", "first", "code", "first")
	start := b.checkpoint()
	b.turn(b.writes("code", "second"))
	b.Write(t, "notes", "second")
	saved := b.checkpoint()
	b.Write(t, "notes", "third")
	b.undo(api.UndoScope{To: saved})
	b.listed("modified code, modified notes (you)")
	b.undo(api.UndoScope{To: start, Paths: only("notes").Paths})
	b.listed("modified code")
}
