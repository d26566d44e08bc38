package history

import (
	"strings"
	"testing"

	"paddock/app/cli/internal/session/sessiontest"
	"paddock/backend/api"
)

func TestApplyBringsWhatItsFlagsAndPathsAskFor(t *testing.T) {
	pending := api.Pending{Commits: []api.PendingCommits{{Branch: "BRANCH"}}}
	for _, path := range []string{"src/a", "src2/b", "dist/c"} {
		pending.Changes = append(pending.Changes, api.PendingChange{Change: api.Change{Path: path, Ignored: path == "dist/c"}})
	}
	for name, test := range map[string]struct {
		flags      applyRun
		path, want string
		refusal    api.Code
	}{
		"no flags":             {want: "src/a src2/b dist/c BRANCH"},
		"--files":              {flags: applyRun{files: true}, want: "src/a src2/b dist/c"},
		"--commits":            {flags: applyRun{commits: true}, want: "BRANCH"},
		"--drop-ignored":       {flags: applyRun{dropIgnored: true}, want: "src/a src2/b BRANCH"},
		"a path":               {path: "src/", want: "src/a"},
		"a path and --commits": {flags: applyRun{commits: true}, path: "src", want: "src/a BRANCH"},
		"an unchanged path":    {path: "docs", refusal: api.CodeNotFound},
		"a .git":               {path: "lib/.GIT/config", refusal: api.CodeForbidden},
	} {
		var paths []api.FileRef
		if test.path != "" {
			paths = []api.FileRef{{Path: test.path}}
		}
		chosen, err := test.flags.narrow(pending, paths, []string{test.path})
		if test.refusal != "" {
			if !api.HasCode(err, test.refusal) {
				t.Errorf("%s: got %v", name, err)
			}
			continue
		}
		var got []string
		for _, change := range chosen.Changes {
			got = append(got, change.Path)
		}
		for _, commits := range chosen.Commits {
			got = append(got, commits.Branch)
		}
		if err != nil || strings.Join(got, " ") != test.want {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestApplyTakesNoPipedYes(t *testing.T) {
	c, _ := sessiontest.New(t, "y\n")
	want := "nothing was applied, since there is no terminal to ask in. Add --yes to go ahead"
	if err := (&applyRun{Session: c}).ask(t.Context()); sessiontest.Message(err) != want {
		t.Errorf("got %v", err)
	}
}

func TestAnApplyWithARefusalFails(t *testing.T) {
	c, printed := sessiontest.New(t, "")
	c.TurnTo("tower")
	a := applyRun{Session: c, sandbox: api.Sandbox{Name: "shop"}}
	files := []api.AppliedFile{{Path: "a"}, {Path: "b", SavedAs: "b.agent"}, {Path: "c", Refusal: "It is hidden."}}
	err := a.printOutcome(api.Applied{Before: "9", Files: files})
	want := "Kept both of b: the agent's is b.agent.\nApplied 2 changes to your files.\n" +
		"To take that back: paddock --remote tower undo shop --since 9\n"
	if got := printed.Stdout.String(); got != want || printed.Stderr.String() != "Refused c: It is hidden.\n" {
		t.Errorf("got %q and %q", got, printed.Stderr.String())
	}
	if sessiontest.Message(err) != "1 change could not be applied" {
		t.Errorf("got %v", err)
	}
}
