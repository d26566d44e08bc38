//go:build unix

package copies

import (
	"context"
	"fmt"
	"testing"

	"paddock/backend/api"
	"paddock/backend/folder/undo"
	"paddock/backend/git/transfer"
)

// applyPlainly is `paddock apply`.
func (b *bench) applyPlainly() api.Applied {
	b.t.Helper()
	history := &undo.Manager{Store: b.manager.Store, Changed: func() {}, Exists: func(string) bool { return true }}
	subject := undo.Subject{ID: "id-home", Name: b.Sandbox, Folders: []undo.Folder{{Shared: b.Folder, Source: b.Folder}}}
	pending := b.pending()
	request := api.Apply{Files: seen(pending.Changes...), SkipCommitted: true}
	for _, line := range pending.Commits {
		request.Commits = append(request.Commits, api.ReviewedCommits{Folder: line.Folder, Tip: line.Tip})
	}
	applied, err := Set{[]Copy{b.Copy}, history.Of(subject)}.Apply(ctx, request)
	must(b.t, err)
	return applied
}

func TestRoundsOfWorkComeOnceAndOnOneBranch(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.sh(b.original, "git init -qb main; seq 9 | tee a b c > gone; git add .; git commit -qm first")
	b.send()
	b.sh(b.agent, "echo one | tee -a a b; rm gone; git commit -qam one; echo later >> b; echo loose > loose")
	b.applyPlainly()
	equal(t, "what waits for the merge", b.listed(), "modified b")
	equal(t, "after a second apply", b.applyPlainly().Files[0].Waits, true)
	equal(t, "the merge", b.sh(b.original, "git merge -q paddock/box/main; git status --short"), "?? loose")
	b.applyPlainly()
	equal(t, "the later edit", b.sh(b.original, "tail -2 b | xargs; git checkout -q b"), "one later")

	for _, round := range []string{"echo two >> a; git commit -qm two a", "git commit -q --amend -m rewritten"} {
		b.sh(b.agent, round)
		equal(t, "it moves on", b.applyPlainly().Branches[0].MovesOn, true)
	}
	equal(t, "the refs", b.sh(b.original, "git for-each-ref --format='%(refname:rstrip=1) %(subject)'"),
		"refs/heads one\nrefs/heads/paddock/box rewritten\nrefs/paddock/old/box/main two")

	// Edits to different parts of one file are merged, round after round.
	for round := range 2 {
		b.sh(b.original, fmt.Sprintf("sed -i 1s/.*/mine%d/ c", round))
		b.sh(b.agent, fmt.Sprintf("sed -i 9s/.*/agent%d/ c", round))
		equal(t, "it is merged", b.applyAll()["c"].Merged, true)
		equal(t, "the file", b.sh(b.original, "ls c*; sed -n '1p;9p' c"), fmt.Sprintf("c\nmine%d\nagent%[1]d", round))
	}
}

func TestALocalCopyIsSentEditsAndCommits(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	b.Alter = func(_ context.Context, use func(transfer.Run) error) error { return use(b.run) }
	b.sh(b.original, "git init -qb main; echo .env | tee .gitignore a b; git add .; git commit -qm first")
	b.send()
	b.sh(b.agent, "echo agent > b")
	b.sh(b.original, "echo mine > a; git commit -qam mine; echo mine > b; echo API_KEY=sk-ant-made-up-0123456789abcdefghij > .env")
	sent, err := b.SendEdits(ctx)
	must(t, err)
	equal(t, "what was sent", fmt.Sprint(sent.Changed, sent.Commits, len(sent.Kept)), "1 1 1")
	equal(t, "the copy", b.sh(b.agent, "git log -1 --format=%s; git status --short; cat a b; cut -c1-8 .env; grep -c made-up .env || true"),
		"mine\n M b\nmine\nagent\nAPI_KEY=\n0")
	equal(t, "pending", fmt.Sprint(b.listed(), len(b.pending().Commits)), "modified b conflict0")

	b.sh(b.agent, "git commit -qam agent")
	b.sh(b.original, "git commit -qam again")
	_, err = b.SendEdits(ctx)
	must(t, err)
	equal(t, "both lines", b.sh(b.agent, "git log -1 --format=%s main; git log -1 --format=%s computer/main"), "agent\nagain")
}
