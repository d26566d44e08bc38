//go:build unix

package task

import (
	"fmt"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

func TestBadInputNamesItsCause(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.sh("git branch paddock/taken; git branch paddock/applied/main; git commit -q --allow-empty -m second")
	empty := shop{foldertest.New(t, t.TempDir()), t, nil}
	_, err := empty.plan("a", "", api.NewTask{})
	fails(t, err, "not a git repository", "git init")
	empty.sh("git init -q")
	_, err = empty.plan("a", "", api.NewTask{})
	fails(t, err, "no commit yet")
	for _, bad := range []struct {
		name string
		how  api.NewTask
		want string
	}{
		{"a", api.NewTask{From: "nowhere"}, `no branch, tag or commit "nowhere"`}, {"a", api.NewTask{From: "--all"}, "no branch"},
		{"a", api.NewTask{From: "HEAD~", Dirty: true}, "--dirty"}, {"a..b", api.NewTask{}, "cannot name"},
		{"Taken", api.NewTask{}, "is taken"}, {"applied", api.NewTask{}, "is taken"},
	} {
		_, err = s.plan(bad.name, "", bad.how)
		fails(t, err, bad.want)
	}
	var names []string
	for _, prompt := range []string{"The café's total ignores coupons!", "The café's total ignores coupons!", "other", "taken", "修复"} {
		task, err := s.plan("", prompt, api.NewTask{})
		must(t, err)
		names = append(names, strings.TrimPrefix(task.Branch, "paddock/"))
	}
	equal(t, "the names", fmt.Sprint(names), "[cafes-total-ignores cafes-total-ignores-2 other-2 taken-2 task]")
}

func TestATaskBeginsFromItsCommitWithTheIgnoredSettings(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.sh(`git switch -qc old; echo old > theme; echo old > only-old; git rm -q .gitignore; git add .; git commit -qm old; git switch -q main
		echo stashed > theme; git stash -q; echo mine >> cart; git add cart; echo draft > draft; echo port=1 > app.local
		echo API_KEY=sk-ant-made-up-0123456789abcdefghij > .env`)
	before := s.state()
	b := s.task("clean", api.NewTask{From: "old"})
	equal(t, "the copy",
		b.sh("git branch --show-current; git status --short; git stash list; ls -A | xargs; cat theme app.local; wc -l < cart"),
		"paddock/clean\n.env .git app.local cart only-old theme\nold\nport=1\n20")
	equal(t, "the key is in it", b.sh("grep -c made-up .env || true"), "0")
	equal(t, "its base", b.Copy.Task.Base, "old")
	must(t, b.checkRemove())

	// Uncommitted work that goes along comes back in the task's commit, and with an undo it is uncommitted again.
	dirty := s.task("dirty", api.NewTask{Dirty: true})
	equal(t, "with --dirty", dirty.sh("git status --short | xargs"), "M cart ?? draft")
	equal(t, "the person's repository", s.state(), before)
	dirty.sh("echo more >> cart")
	dirty.land(api.Land{})
	equal(t, "after the landing", s.sh("git status --short; tail -2 cart"), "?? .env\nmine\nmore")
	_, err := dirty.UndoLanding(ctx)
	must(t, err)
	equal(t, "after its undo", s.sh("git status --short | xargs; tail -1 cart"), "M cart ?? .env ?? draft\nmine")
}

func TestAReviewHasCommittedAndUncommittedWork(t *testing.T) {
	t.Parallel()
	b := newShop(t).task("review", api.NewTask{})
	b.sh(`git mv cart 'my cart'; git commit -qm Move; echo 21 >> 'my cart'; rm theme; printf '\211PNG\r\n\032\n\0' > logo.png
		mkdir dist; echo built > dist/app`)
	before := b.files.State(t)
	counts, review, err := b.inside().look(ctx)
	must(t, err)
	var listed []string
	for _, file := range review.Files {
		listed = append(listed, fmt.Sprint(file.Change.Change, " ", file.From, ">", file.Path, " ", file.Lines))
	}
	equal(t, "the files", fmt.Sprint(listed), "[added >logo.png <nil> modified cart>my cart &{1 0} deleted >theme &{0 1}]")
	equal(t, "the counts", fmt.Sprint(counts.Ahead, counts.Behind, counts.Lines, counts.Uncommitted, len(review.Commits)), "1 0 {1 1} true 1")
	moved, err := b.inside().sides(ctx, "cart", "my cart", review.Files[1].Hash)
	must(t, err)
	equal(t, "the moved file", *moved.Before.Text+"21\n", *moved.After.Text)
	logo, err := b.inside().sides(ctx, "logo.png", "logo.png", review.Files[0].Hash)
	must(t, err)
	equal(t, "the image", fmt.Sprint(logo.Before, logo.After.MediaType, len(logo.After.Image)), "<nil>image/png9")
	b.files.Expect(t, before)

	_, err = b.inside().write(ctx, "", "revert", "my cart", "cart")
	must(t, err)
	equal(t, "after a revert", b.sh("ls | xargs"), "cart dist logo.png")
	b.refuses(api.Land{Hash: review.Hash}, "have changed since")
}

func TestWhatLandsIsWhatTheReviewShowed(t *testing.T) {
	t.Parallel()
	b := newShop(t).task("honest", api.NewTask{})
	// With a replaced object, the task's own git says that the base already has the new file, or shows other content.
	b.sh(`git mv cart basket; echo evil > build; git add -A; git commit -qm Work
		git replace "$(git rev-parse HEAD:build)" "$(echo harmless | git hash-object -w --stdin)"`)
	_, review, err := b.inside().look(ctx)
	must(t, err)
	if _, err := b.inside().sides(ctx, "build", "build", review.Files[1].Hash); !api.HasCode(err, api.CodeConflict) {
		t.Errorf("other content was shown: %v", err)
	}
	b.sh(`git replace -d "$(git rev-parse HEAD:build)"; git replace "$(git rev-parse HEAD~^{tree})" "$(git rev-parse HEAD^{tree})"`)
	_, lie, err := b.inside().look(ctx)
	must(t, err)
	equal(t, "the files that it admits to", fmt.Sprint(len(lie.Files)), "0")
	b.sh(`git replace -d "$(git rev-parse HEAD~^{tree})"`)
	b.refuses(api.Land{Hash: lie.Hash}, "differ from the list")
	b.land(api.Land{Hash: review.Hash})
}
