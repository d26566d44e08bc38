//go:build unix

package undo

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"paddock/backend/api"
)

func TestWhatThePersonDoesAfterEscIsNotTheTurns(t *testing.T) {
	b := started(t, "a", "first", "b", "first")
	must(t, b.TurnStarts(ctx, "interrupted"))
	b.tool(b.writes("a", "agent"))
	b.Write(t, "b", "mine")
	b.wouldDo(lastTurn, "revert a")
	b.restart()
	b.wouldDo(lastTurn, "revert a")
	must(t, b.TurnStarts(ctx, "why did you do that?"))
	must(t, b.TurnEnds(ctx))
	b.wouldDo(lastTurn, "revert a")
	if since := b.plan(lastTurn).Since; since.Label != "interrupted" {
		t.Errorf("%+v", since)
	}
}

func TestAToolWithNoEndIsUndoneWithAWarning(t *testing.T) {
	for how, goOn := range map[string]func(*bench){
		"nothing":       func(*bench) {},
		"a next turn":   func(b *bench) { b.turn(func() {}) },
		"a stop":        func(b *bench) { b.Stop(ctx); b.Write(t, "mine", ""); b.restart(); b.Start(ctx) },
		"a new service": (*bench).restart,
	} {
		b := started(t, "a", "first")
		must(t, b.ToolStarts(ctx, "id", "Bash"))
		b.Remove(t, "a")
		goOn(b)
		b.wouldDo(lastTurn, "restore a")
		if notes := b.notes(lastTurn); !strings.Contains(notes, "interrupted") {
			t.Errorf("after %s: %s", how, notes)
		}
	}
}

func TestCallsMakeOneTurnUntilACheckpointOrAPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := started(t)
		b.command(b.writes("a", ""))
		b.Write(t, "mine", "")
		b.restart()
		b.command(b.writes("b", ""))
		b.command(func() {})
		b.wouldDo(lastTurn, "delete a, delete b")
		b.checkpoint()
		b.wouldDo(lastTurn, "delete a, delete b")
		b.command(b.writes("c", ""))
		b.wouldDo(lastTurn, "delete c")
		time.Sleep(stretchPause + time.Second)
		b.command(b.writes("d", ""))
		b.wouldDo(lastTurn, "delete d")
	})
}

func TestATerminalCountsUntilAnAgentReportsItsTurns(t *testing.T) {
	b := started(t)
	b.Write(t, "before", "")
	if notes := b.notes(lastTurn); !strings.Contains(notes, "go back to checkpoint") {
		t.Error(notes)
	}
	leave := b.call(Person)
	b.Write(t, "typed", "")
	b.wouldDo(lastTurn, "delete typed")
	b.turn(b.writes("agent", ""))
	b.Write(t, "mine", "")
	leave()
	b.wouldDo(lastTurn, "delete agent")
}

func TestCallsAtOnceAreAllUndone(t *testing.T) {
	b := started(t)
	var calls sync.WaitGroup
	for i := range 20 {
		calls.Go(func() {
			b.command(b.writes(fmt.Sprint(i), "agent"))
			_, err := b.Changes(ctx, Range{}, true)
			must(t, err)
		})
	}
	calls.Wait()
	b.undo(lastTurn)
	b.Expect(t, nil)
}

func TestChangesBetweenTwoCheckpointsAndOneDiff(t *testing.T) {
	b := started(t, append(repository, "cart.ts", "a\nb\n", "old/file", "")...)
	first := b.checkpoint()
	b.Write(t, "cart.ts", "a\nc\nd\n", ".git/index", "2", ".git/objects/2", "", ".envrc", "")
	b.Remove(t, "old")
	second := b.checkpoint()
	b.Write(t, "later", "")

	listed, err := b.Changes(ctx, Range{first, second}, true)
	must(t, err)
	var got []string
	for _, change := range listed.Changes {
		got = append(got, fmt.Sprint(change.Change, " ", change.Type, " ", change.Path, " ", change.Risky, " ", change.Lines))
	}
	want := "added file .envrc true &{0 0}|modified git .git false <nil>|modified file cart.ts false &{2 1}|deleted file old/file false &{0 0}"
	if strings.Join(got, "|") != want {
		t.Errorf("%q", got)
	}
	diff, err := b.Diff(ctx, Range{Since: first}, api.FileRef{Folder: string(b.Folder), Path: "cart.ts"})
	if err != nil || len(diff.Hunks[0].Lines) != 4 {
		t.Errorf("%v %+v", err, diff)
	}
	for _, path := range []string{"later", "../outside", "/etc/passwd", ""} {
		if _, err := b.Diff(ctx, Range{first, second}, api.FileRef{Folder: string(b.Folder), Path: path}); !api.HasCode(err, api.CodeNotFound) {
			t.Errorf("%q: %v", path, err)
		}
	}
}
