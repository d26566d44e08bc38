//go:build unix

package copies

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/git/transfer"
	"paddock/tests/foldertest"
)

const (
	withSubmodule = "git init -qb main $OUT/lib; git -C $OUT/lib commit -q --allow-empty -m lib; " +
		"git -c protocol.file.allow=always submodule -q add $OUT/lib deps/lib; git commit -qm submodule; "
	conflicting = "git checkout -qb side; echo side > file; git commit -qam side; " +
		"git checkout -q main; echo main > file; git commit -qam main; "
	// What a person may have in progress when the copy is made.
	inProgress = "echo a > file; git stash -q; echo b > file; git stash -q; git tag -am v0 v0; git tag old; git notes add -m mine; " +
		"git worktree add -q --detach $OUT/mine; git -C $OUT/mine commit -q --allow-empty -m mine; rm -r $OUT/mine; " +
		"echo staged > file; git add file; echo later > file; "
)

// kindsOfWork has, for each, what the folder begins with, what the agent does, what is listed,
// and a look in the original folder after the apply.
// $OUT is a folder outside both.
var kindsOfWork = map[string]struct{ original, agent, listed, look, want string }{
	"nothing, amid the person's own work": {
		original: inProgress,
		agent: "git status; git branch idle; touch new; git add -N new; rm new; git gc -q; " +
			"git remote add origin https://example.com/x; git update-ref refs/remotes/origin/main $(git commit-tree -m fetched HEAD^{tree})",
	},
	"every stash": {
		original: inProgress + "git reset -q --hard",
		agent:    "echo 1 > file; git stash -q; echo 2 > extra; git stash -qu",
		listed:   "stash@{0}, stash@{1}",
		look:     "git stash apply -q paddock/box/stash-1; git stash apply -q paddock/box/stash >/dev/null; cat file extra", want: "1 2",
	},
	"tags": {
		agent: "git tag light; git tag -am released v1.0; git tag blob $(echo loose | git hash-object -w --stdin); " +
			"git commit -q --allow-empty -m held; git tag main; git reset -q HEAD~",
		listed: "the tag blob, the tag light, the tag main, the tag v1.0",
		look:   "cd .git/refs/tags/paddock/box; git show $(cat blob); git tag -l --format='%(subject)'; git log -1 --format=%s main",
		want:   "loose first held released first",
	},
	"staged content": {
		agent:  "echo staged > file; echo gone > new; git add .; rm new; seq 200 > file",
		listed: "staged content",
		look:   "git show paddock/box/staged:file paddock/box/staged:new", want: "staged gone",
	},
	"staged as it is in the file": {agent: "echo same > file; git add file", look: "cat file", want: "same"},
	"notes": {
		agent: "git notes add -m noted", listed: "the notes refs/notes/commits", look: "git notes --ref paddock/box/commits show", want: "noted",
	},
	"any ref": {
		agent: "git update-ref refs/own/x $(git commit-tree -m own HEAD^{tree}); " +
			"git update-ref refs/remotes/near/x $(git commit-tree -m near HEAD^{tree})",
		listed: "the ref refs/own/x, the ref refs/remotes/near/x",
		look:   "git log --format=%s paddock/box/own-x", want: "own",
	},
	"a worktree outside": {
		agent: "git worktree add -q --detach $OUT/try; cd $OUT/try; git commit -q --allow-empty -m tried; " +
			"echo staged > file; git add file; echo edited > file; echo new > new",
		listed: "a detached HEAD in the worktree try, staged content in the worktree try, uncommitted edits in the worktree try",
		look:   "b=paddock/box/try; git log -1 --format=%s $b-detached; git show $b-staged:file $b-uncommitted:file $b-uncommitted:new",
		want:   "tried staged edited new",
	},
	"a worktree inside": {
		agent:  "git worktree add -q trees/try; cd trees/try; git commit -q --allow-empty -m tried; echo edited > file",
		listed: "the branch try", look: "ls -A trees/try; cat trees/try/file", want: "file edited",
	},
	"an unfinished rebase": {
		original: conflicting,
		agent:    "echo kept > other; git add other; git rebase -q --autostash side || true; echo half > file",
		listed:   "an unfinished rebase", look: "git show paddock/box/rebase-merge-autostash:other; cat file", want: "kept half",
	},
	"an unfinished merge": {
		original: conflicting,
		agent:    "git merge -q $(git commit-tree -p side -m theirs side^{tree}) || true; echo one > new; git add new; echo two > new",
		listed:   "an unfinished merge, staged content",
		look:     "git log -1 --format=%s paddock/box/MERGE_HEAD; git show paddock/box/staged:new paddock/box/staged:file",
		want:     "theirs one main",
	},
	"a new repository": {
		agent: "git init -qb dev --object-format=sha256 new; cd new; echo x > x; git add x; git commit -qm begun; git branch another HEAD; " +
			"git config core.fsmonitor ./x; echo 'exit 1' > .git/hooks/pre-commit",
		listed: "the branch dev of new/.git",
		look: "cd new; git fsck --strict; git status --short; git log --format=%s; " +
			"git config core.fsmonitor || test -e .git/hooks || echo plain",
		want: "begun plain",
	},
	"a shallow clone": {
		agent: "git init -qb main $OUT/far; for n in 1 2; do git -C $OUT/far commit -q --allow-empty -m $n; " +
			"done; git clone -q --depth 1 file://$OUT/far near",
		listed: "the branch main of near/.git", look: "git -C near fsck; git -C near log --format=%s", want: "2",
	},
	"a repository whose data is outside": {
		agent:  "git init -qb main --separate-git-dir $OUT/data apart; git -C apart commit -q --allow-empty -m apart",
		listed: "the branch main of apart/.git", look: "git -C apart log --format=%s", want: "apart",
	},
	"a submodule": {
		original: withSubmodule,
		agent:    "git -C deps/lib commit -q --allow-empty -m inner",
		listed:   "the branch main of .git/modules/deps/lib", look: "git -C deps/lib log --format=%s paddock/box/main", want: "inner lib",
	},
	"a submodule of a worktree outside": {
		original: withSubmodule,
		agent: "git worktree add -q $OUT/try; cd $OUT/try; git -c protocol.file.allow=always submodule -q update --init; " +
			"git -C deps/lib commit -q --allow-empty -m inner",
		listed: "uncommitted edits in the worktree try, a detached HEAD of .git/worktrees/try/modules/deps/lib",
		look:   "git -C deps/lib log --format=%s paddock/box/detached", want: "inner lib",
	},
	"a file over 100 MB": {agent: "truncate -s 150M large; echo end >> large", look: "wc -c < large; tail -c 4 large", want: "157286404 end"},
	"a new submodule": {
		agent:  withSubmodule,
		listed: "the branch main, the branch main of .git/modules/deps/lib",
		look:   "git --git-dir .git/modules/deps/lib log --format=%s", want: "lib",
	},
	"LFS content": {
		agent: "id=$(echo video | sha256sum | cut -c-64); to=.git/lfs/objects/$(echo $id | cut -c1-2)/$(echo $id | cut -c3-4); mkdir -p $to; " +
			"echo video > $to/$id; echo lie > $to/$(echo $id | tr 0-9 a); git commit -q --allow-empty -m pointer",
		listed: "the branch main", look: "cat .git/lfs/objects/*/*/*", want: "video",
	},
	"what git ignores": {
		original: "echo dist > .gitignore; echo build >> .gitignore",
		agent:    "mkdir -p dist src/build; echo report > dist/report.pdf; echo plan > src/build/plan.go",
		look:     "cat dist/report.pdf src/build/plan.go", want: "report plan",
	},
}

func sources(pending api.Pending) string {
	var names []string
	for _, line := range pending.Commits {
		names = append(names, strings.TrimSuffix(line.Source+" of "+line.Repository, " of "))
	}
	return strings.Join(names, ", ")
}

func checkApplied(c Copy) error { return Set{Copies: []Copy{c}}.CheckApplied(ctx) }

func TestEveryKindOfWorkStopsARemovalUntilItHasComeBack(t *testing.T) {
	for name, kind := range kindsOfWork {
		for _, isRemote := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " far=", isRemote), func(t *testing.T) {
				t.Parallel()
				f := newRemoteBench(t)
				b, holder, send, applyAll := f.bench, f.server, f.send, f.applyAll
				if !isRemote {
					b = newBench(t)
					holder, send, applyAll = b.Copy, b.send, b.applyAll
				}
				out := "OUT=" + string(foldertest.New(t, t.TempDir())) + "; "
				b.sh(b.original, out+firstCommit+kind.original)
				send()
				b.sh(b.agent, out+kind.agent)
				const gitFiles = "find . -path '*.git*' -type f | sort | xargs cksum"
				before := b.sh(b.agent, gitFiles)
				equal(t, "listed", sources(b.pending()), kind.listed)
				equal(t, "a removal is refused", api.HasCode(checkApplied(holder), api.CodeUnapplied), kind.look != "")

				applyAll()
				for _, result := range b.fetchAll() {
					equal(t, "the refusal of "+result.Source, result.Refusal, "")
				}
				if isRemote {
					must(t, b.Remote().Tell(ctx))
				}
				must(t, checkApplied(holder))
				equal(t, "the copy's git files", b.sh(b.agent, gitFiles), before)
				equal(t, "in the original", strings.Join(strings.Fields(b.sh(b.original, "git fsck --no-dangling; "+kind.look)), " "), kind.want)
			})
		}
	}
}

func TestALookAtFilesAloneNeedsNoSandbox(t *testing.T) {
	b := newBench(t)
	b.sh(b.original, firstCommit+inProgress)
	b.send()
	b.Inside = func(context.Context, bool, func(transfer.Run) error) error { return context.DeadlineExceeded }
	b.sh(b.agent, "touch file; git status; git log")
	must(t, checkApplied(b.Copy))
	b.sh(b.agent, "git commit -qm agent")
	contains(t, checkApplied(b.Copy).Error(), "may hold work")
}

func TestAWorktreeOutsideIsReadOnceInEachStop(t *testing.T) {
	b, out := newBench(t), foldertest.New(t, t.TempDir())
	b.sh(b.original, firstCommit)
	b.send()
	b.sh(b.agent, "git worktree add -q "+out.At("try"))
	stop, looks := make(chan struct{}), 0
	b.Stop = func() <-chan struct{} { return stop }
	b.Inside = func(ctx context.Context, outside bool, use func(transfer.Run) error) error {
		looks++
		return b.inside(ctx, outside, use)
	}
	equal(t, "listed twice", sources(b.pending())+sources(b.pending()), "")
	equal(t, "looks", looks, 1)
	out.Write(t, "try/new", "work")
	stop = make(chan struct{})
	equal(t, "after it ran again", sources(b.pending()), "uncommitted edits in the worktree try")
}

func TestWhatGitIgnoresCanBeGivenUpUntilItChangesAgain(t *testing.T) {
	f := newRemoteBench(t)
	f.sh(f.original, "echo dist > .gitignore; "+firstCommit)
	f.send()
	f.sh(f.agent, "mkdir dist; echo one > dist/app.js")
	changes := f.pending().Changes
	equal(t, "ignored", len(changes) == 1 && changes[0].Ignored, true)
	contains(t, checkApplied(f.server).Error(), "--drop-ignored")
	count, err := f.GiveUp(ctx, seen(changes...))
	must(t, err)
	equal(t, "given up, and left", fmt.Sprint(count, f.onServer(), f.original.Text("dist/app.js")), "1 0<none>")
	f.sh(f.agent, "echo two > dist/app.js")
	equal(t, "after the next build", f.listed(), "added dist/app.js")
}

func TestNoRepositoryIsMadeThroughALinkOrInAnothersHooks(t *testing.T) {
	b, elsewhere := newBench(t), foldertest.New(t, t.TempDir())
	out := "OUT=" + string(foldertest.New(t, t.TempDir())) + "; "
	b.sh(b.original, out+firstCommit+withSubmodule+"rm -r .git/modules/deps/lib/hooks")
	b.send()
	b.sh(b.original, "ln -s "+string(elsewhere)+" door")
	b.sh(b.agent, `git init -q door; git -C door commit -q --allow-empty -m door
		rm -r .git/modules/deps/lib/*; cp -r door/.git .git/modules/deps/lib/hooks`)
	before := b.original.State(t)
	results := b.fetchAll()
	contains(t, results[0].Refusal, "inside another repository")
	contains(t, results[1].Refusal, "a file or a link")
	b.original.Expect(t, before)
	elsewhere.Expect(t, foldertest.State{})
}
