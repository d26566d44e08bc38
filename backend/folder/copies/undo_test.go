//go:build unix

package copies

import (
	"os"
	"slices"
	"testing"

	"paddock/backend/api"
	"paddock/backend/folder/undo"
)

func (b *bench) asSet() Set {
	manager := &undo.Manager{Store: b.manager.Store, Exists: func(string) bool { return true }, Changed: func() {}}
	original := undo.Subject{ID: "id-home", Name: "box", Folders: []undo.Folder{{Shared: b.Folder, Source: b.Folder}}}
	return Set{Copies: []Copy{b.Copy}, Originals: manager.Of(original)}
}

func (b *bench) applyBehindCheckpoint() api.Applied {
	applied, err := b.asSet().Apply(ctx, api.Apply{Files: seen(b.pending().Changes...)})
	must(b.t, err)
	return applied
}

func TestAKilledAndRepeatedApplyIsUndoneAsOne(t *testing.T) {
	for attempt := 0; !undoKilledApplies(t); attempt++ {
		equal(t, "every kill came too late", attempt == 20, false)
	}
}

// undoKilledApplies reports whether the kills left work for the last apply.
func undoKilledApplies(t *testing.T) bool {
	b := newBench(t)
	eachFolder(func(in string) {
		b.original.Write(t, in+"edited", "first", in+"swapped/file", "first", in+"was-file", "first")
	})
	b.send()
	want := b.original.State(t)
	eachFolder(func(in string) {
		b.agent.Remove(t, in+"swapped", in+"was-file")
		b.agent.Write(t, in+"edited", "agent", in+"swapped", "agent", in+"was-file/added", "agent")
	})
	waiting := b.listed()
	if !b.killedAt(b.original, "40/swapped/file", "<none>") || !b.killedAt(b.original, "05/edited", "agent") ||
		b.original.Text("59/was-file/added") == "agent" {
		return false
	}
	must(t, os.WriteFile(b.original.At("mine"), []byte("saved after the kill"), 0o644))
	want["mine"] = b.original.State(t)["mine"]

	b = b.restarted()
	before, set := b.applyBehindCheckpoint().Before, b.asSet()
	plan, err := set.Originals.Plan(ctx, api.UndoScope{Since: before})
	must(t, err)
	undone, _, err := set.Undo(ctx, api.Undo{Plan: plan.ID})
	must(t, err)
	equal(t, "incomplete", slices.ContainsFunc(undone.Kept, api.UndoStep.Matters), false)
	b.original.Expect(t, want)
	equal(t, "pending again", b.listed(), waiting)
	return true
}
