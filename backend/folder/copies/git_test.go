//go:build unix

package copies

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/git/transfer"
	"paddock/tests/foldertest"
)

const firstCommit = "git init -qb main; seq 200 > file; git add .; git commit -qm first; "

func (b *bench) fetchAll() (results []api.PendingCommits) {
	b.t.Helper()
	var tips []string
	for _, branch := range b.pending().Commits {
		tips = append(tips, branch.Tip)
	}
	results, err := b.Fetch(ctx, tips)
	must(b.t, err)
	return results
}

func TestCommitsComeBackAsNewBranches(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		b := benchIn(t, foldertest.New(t, t.TempDir()), foldertest.Folder(foldertest.New(t, t.TempDir()).At(`a:b "c"`)))
		b.original.Write(t, "draft", "mine")
		b.sh(b.original, "export GIT_DEFAULT_HASH="+format+"; "+firstCommit+"git branch Paddock/box/MAIN; "+
			"git pack-refs --all; echo staged >> file; git add file; echo more >> file")
		b.send()
		equal(t, "status", b.sh(b.agent, "git status --short"), "MM file")
		b.sh(b.agent, "git branch idle; git commit -qam one; git branch side/topic; git commit -q --allow-empty -m two")
		listed := b.pending().Commits
		equal(t, "listed", fmt.Sprint(len(listed), listed[0].Branch, len(listed[0].Commits), listed[0].Commits[0].Subject),
			"2paddock/box/main-22two")
		b.sh(b.agent, "git commit -q --allow-empty -m unreviewed")

		results, err := b.Fetch(ctx, []string{listed[0].Tip, listed[1].Tip})
		must(t, err)
		equal(t, "refusals", results[0].Refusal+results[1].Refusal, "")
		equal(t, "branches", b.sh(b.original, "git fsck --strict --no-dangling; "+
			"git branch --format='%(HEAD)%(refname:short) %(subject)' | xargs"),
			"Paddock/box/MAIN first *main first paddock/box/main-2 two paddock/box/side-topic one")
		equal(t, "status at home", b.sh(b.original, "git status --short"), "MM file")
		equal(t, "what is left", fmt.Sprint(b.pending().Commits[0].Commits[0].Subject, len(b.pending().Commits[0].Commits)), "unreviewed1")

		// Even with the commits that they build on gone from the computer.
		b.sh(b.original, "git branch -qD paddock/box/main-2 paddock/box/side-topic; git gc -q --prune=now; "+
			"git branch -qD Paddock/box/MAIN; git branch paddock")
		equal(t, "the name", b.fetchAll()[0].Branch, "paddock-box-main")
		equal(t, "its history", b.sh(b.original, "git fsck --strict --no-dangling; git log --format=%s paddock-box-main | xargs"),
			"unreviewed two one first")
		equal(t, "pending", len(b.pending().Commits), 0)
	}
}

func TestAStashADetachedHeadAndANestedRepositoryAreWork(t *testing.T) {
	b := newBench(t)
	b.sh(b.original, firstCommit+"mkdir lib; cd lib; "+firstCommit)
	b.send()
	b.sh(b.agent, "git status; git gc -q; git checkout -qb idle; git -C lib status")
	equal(t, "pending", fmt.Sprint(b.listed(), len(b.pending().Commits)), "0")
	b.sh(b.agent, "echo x > file; git stash -q; git checkout -q --detach; git commit -q --allow-empty -m loose; "+
		"git -C lib commit -q --allow-empty -m inner")
	results := b.fetchAll()
	equal(t, "branches", results[0].Branch+" "+results[1].Branch, "paddock/box/stash paddock/box/detached")
	equal(t, "in the nested one", b.sh(b.original, "git -C lib log --format=%s paddock/box/main | xargs"), "inner first")
	equal(t, "pending", fmt.Sprint(b.listed(), len(b.pending().Commits)), "0")
}

func TestNoVersionOfAHiddenFileIsInTheCopysHistory(t *testing.T) {
	b := newBench(t, ".env", "keys/")
	b.sh(b.original, firstCommit+`mkdir keys sub; echo KEY-old > .env; echo KEY-gone > keys/a; : > sub/.env; : > empty
		git add .; git commit -qm keys
		git checkout -qb other; echo KEY-other > .env; git commit -qam other; git checkout -q main
		git rm -qr keys; echo KEY-now > .env; git commit -qam now; git tag -am v1 v1; git gc -q
		echo KEY-stashed > .env; git stash -q; echo KEY-dangling > .env; git add .env; git tag tree $(git write-tree)
		echo KEY-staged > .env; git add .env
		git reset -q .env; git update-index --split-index; mkdir lib; cd lib; echo KEY-nested > .env; `+firstCommit)
	const everything = "git cat-file --batch-all-objects --batch 2>/dev/null | grep -ac KEY- || true; grep -rl KEY- . || true"
	equal(t, "the search works", strings.HasPrefix(b.sh(b.original, everything), "0"), false)
	b.send()
	equal(t, "keys in the copy", b.sh(b.agent, everything), "0")
	equal(t, "git in the copy", b.sh(b.agent, "git log --format=%s v1 | xargs; git status --short; ls -A lib"),
		"now keys first\n?? lib/\nfile")
	equal(t, "notes", len(b.pending().Copies[0].Notes), 2)

	b.sh(b.agent, "rm -r lib; echo agent >> file; git stash -q; git checkout -qb next; git reset -q --hard; "+
		"git checkout -q main; git stash pop; git add -A; git commit -qm agent; git gc -q")
	equal(t, "refusal", b.fetchAll()[0].Refusal, "")
	equal(t, "the commit", b.sh(b.original, "git diff --name-only main paddock/box/main; git show paddock/box/main:.env"), "file\nKEY-now")
}

func TestTheFirstCommitOfARepositoryComesBack(t *testing.T) {
	for _, hide := range [][]string{nil, {".env"}} {
		b := newBench(t, hide...)
		b.sh(b.original, "git init -qb main")
		b.send()
		b.sh(b.agent, "echo agent > file; git add .; git commit -qm agent")
		equal(t, "refusal", b.fetchAll()[0].Refusal, "")
		equal(t, "in the original", b.sh(b.original, "git show paddock/box/main:file; git branch --show-current"), "agent\nmain")
	}
}

func TestALinkedWorktreeGetsARepositoryOfItsOwn(t *testing.T) {
	top := foldertest.New(t, t.TempDir())
	b := benchIn(t, foldertest.New(t, t.TempDir()), foldertest.Folder(top.At("feature")))
	b.sh(top, "mkdir first forged; cd first; "+firstCommit+"git commit -qm second --allow-empty; "+
		"git clone -q --bare --depth 1 file://$PWD ../main; cd ../main; git worktree add -q ../feature; "+
		"cd ../feature; cp .git ../forged; echo x >> file; git add file")
	b.send()
	equal(t, "inside", b.sh(b.agent, "git rev-parse --git-common-dir --abbrev-ref HEAD; git status --short; git fsck; git commit -qm agent"),
		".git\nfeature\nM  file")
	equal(t, "branch", b.fetchAll()[0].Branch, "paddock/box/feature")
	equal(t, "in the original", b.sh(b.original, "git log -1 --format=%s paddock/box/feature; git log -1 --format=%s"), "agent\nsecond")

	forged := benchIn(t, b.data, foldertest.Folder(top.At("forged")))
	forged.send()
	equal(t, "the copy of a folder that only points there", len(forged.agent.State(t)), 0)
	contains(t, forged.pending().Copies[0].Notes[0], "no git history")
}

func TestNoGitSettingOfEitherSideRunsOnTheComputer(t *testing.T) {
	b := newBench(t, ".env")
	// Git dies at once wherever it reads this.
	const broken = "echo '[broken' >> .git/config"
	b.sh(b.original, firstCommit+"cp .git/config ../config; "+broken)
	b.data.Write(t, ".gitconfig", "[broken")
	t.Setenv("HOME", string(b.data))
	t.Setenv("GIT_CONFIG_PARAMETERS", "broken")
	b.send()
	b.sh(b.agent, "cp "+b.original.At("../config")+" .git/config; git commit -q --allow-empty -m agent")
	b.Inside = func(_ context.Context, _ bool, use func(transfer.Run) error) error {
		b.sh(b.agent, "cp "+b.original.At("../config")+" .git/config")
		defer b.sh(b.agent, broken)
		return use(b.run)
	}
	b.sh(b.agent, broken)
	equal(t, "refusal", b.fetchAll()[0].Refusal, "")
	equal(t, "in the original", b.sh(b.original, "cp ../config .git/config; git log -1 --format=%s paddock/box/main"), "agent")
}

func TestABadPackLeavesTheRepositoryAsItWas(t *testing.T) {
	b := newBench(t)
	b.sh(b.original, firstCommit)
	b.send()
	before := b.original.State(t)
	b.sh(b.agent, "echo new > file; git commit -qam agent")
	only := func(objects string) func([]byte) []byte {
		return func([]byte) []byte {
			b.sh(b.agent, "git rev-parse "+objects+" | git pack-objects -q --stdout > .git/made")
			return []byte(b.agent.Text(".git/made"))
		}
	}
	for want, spoil := range map[string]func([]byte) []byte{
		"signature":    func([]byte) []byte { return []byte("a text that is no pack") },
		"early EOF":    func(pack []byte) []byte { return pack[:len(pack)-25] },
		"corrupted":    func(pack []byte) []byte { return append(pack[:len(pack)-1], ^pack[len(pack)-1]) },
		"did not send": only("HEAD:file"),
		"index-pack":   only("HEAD HEAD^{tree}"),
	} {
		b.Inside = func(_ context.Context, _ bool, use func(transfer.Run) error) error {
			return use(func(ctx context.Context, input io.Reader, output io.Writer, argv ...string) error {
				if !slices.Contains(argv, "pack") {
					return b.run(ctx, input, output, argv...)
				}
				var pack bytes.Buffer
				must(t, b.run(ctx, input, &pack, argv...))
				_, err := output.Write(spoil(pack.Bytes()))
				return err
			})
		}
		contains(t, b.fetchAll()[0].Refusal, want)
	}
	b.Inside = b.inside
	b.sh(b.agent, `git update-ref HEAD $(git commit-tree -p HEAD -m dot `+
		`$(printf '100644 blob %s\t.GIT\n' $(git rev-parse HEAD:file) | git mktree))`)
	contains(t, b.fetchAll()[0].Refusal, "hasDotgit")
	b.original.Expect(t, before)
}
