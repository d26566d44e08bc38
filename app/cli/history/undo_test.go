package history

import (
	"slices"
	"testing"

	"paddock/app/cli/internal/session/sessiontest"
	"paddock/backend/api"
)

var (
	readyStep = api.UndoStep{Path: "new.go", Action: api.UndoDelete, Status: api.UndoReady}
	conflictA = api.UndoStep{Path: "a.go", Action: api.UndoRevert, Status: api.UndoConflict, Reason: "You changed it."}
	conflictB = api.UndoStep{Path: "b.go", Action: api.UndoRevert, Status: api.UndoConflict, Reason: "You changed it."}
)

func TestUndoOverwritesOnlyWhatIsAgreedTo(t *testing.T) {
	plan := api.UndoPlan{ID: "7", Steps: []api.UndoStep{conflictA, readyStep, conflictB}}
	for name, test := range map[string]struct {
		flags undoRun
		typed string
		want  []api.FileRef
		err   string
	}{
		"Enter throughout":  {typed: "\n\n\n"},
		"yes to the second": {typed: "n\ny\n\n", want: []api.FileRef{{Path: "b.go"}}},
		"keep the rest":     {typed: "q\ny\n"},
		"no in the end":     {typed: "\n\nn\n", err: "nothing was undone"},
		"Ctrl-D":            {err: "EOF"},
		"--yes":             {flags: undoRun{yes: true}},
		"--overwrite":       {flags: undoRun{overwrite: true}, typed: "\n", want: []api.FileRef{{Path: "."}}},
	} {
		u := test.flags
		u.Session, _ = sessiontest.Typing(t, test.typed)
		got, err := u.decide(t.Context(), plan)
		if got.Plan != "7" || !slices.Equal(got.Overwrite, test.want) || sessiontest.Message(err) != test.err {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestAnUndoThatKeepsAConflictFails(t *testing.T) {
	c, printed := sessiontest.New(t, "")
	u := undoRun{Session: c, sandbox: api.Sandbox{Name: "shop"}}
	plan := api.UndoPlan{Steps: []api.UndoStep{conflictA, readyStep}}
	u.printPlan(c.Out.Stderr, plan)
	if got := printed.Stderr.String(); got != "  delete    new.go\n  conflict  a.go: You changed it.\n" {
		t.Errorf("the plan: %q", got)
	}
	err := u.printOutcome(plan, api.Undone{Before: "9", Done: []api.UndoStep{readyStep}, Kept: []api.UndoStep{conflictA}})
	want := "Undid 1 change. Kept your version in 1 conflict; --overwrite reverts that too.\nTo take this back: paddock undo shop --to 9\n"
	if got := printed.Stdout.String(); got != want || sessiontest.Message(err) != "the undo is incomplete. Not undone: a.go" {
		t.Errorf("got %q, %v", got, err)
	}
}
