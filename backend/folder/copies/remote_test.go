//go:build unix

package copies

import (
	"crypto/rand"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

// noise cannot be compressed, so that it shows on the line as it is.
func noise(size int) string {
	data := make([]byte, size)
	_, _ = rand.Read(data)
	return string(data)
}

func fewer(t *testing.T, what string, got, limit int64) {
	t.Helper()
	if got >= limit {
		t.Fatalf("%s: %d bytes, which is not below %d", what, got, limit)
	}
}

func TestAFolderArrivesAsItIsAndItsWorkComesBack(t *testing.T) {
	t.Parallel()
	f := newRemoteBench(t)
	odd, _ := foldertest.NotUTF8()
	f.sh(f.original, `git init -q; mkdir -p src/deep empty locked; echo one > src/deep/a; : > nothing; ln -s src/deep/a link
		echo run > run; chmod 777 run
		echo x > locked/x; chmod 555 locked; echo odd > `+odd+`; echo both > both
		git add .; git commit -qm first; echo draft > draft`)
	f.original.Write(t, "large", noise(2<<20+17))
	f.send()
	f.agent.Expect(t, f.original.State(t))
	equal(t, "pending at first", f.listed(), "")

	f.sh(f.agent, `echo two >> src/deep/a; git commit -qam Second; rm run; echo agent > both; echo tail >> large
		ln -s /etc/passwd out; mkdir node_modules; echo x > node_modules/x`)
	f.original.Write(t, "both", "mine")
	equal(t, "pending", f.listed(), "modified both conflict, modified large, added out, deleted run, modified src/deep/a")
	equal(t, "on the server", f.onServer(), 6)
	var counted api.Pending
	var shown api.Diffs
	must(t, f.List(ctx, true, &counted))
	must(t, f.Diffs(ctx, seen(counted.Changes[4]), &shown))
	equal(t, "its lines", *counted.Changes[4].Lines, api.LineCount{Added: 1})
	equal(t, "its diff", shown.Diffs[0].Hunks[0].Lines[1].Text, "two")
	equal(t, "a link that leads out is risky", counted.Changes[2].Risky, true)

	began, down := time.Now(), f.down
	results := f.applyAll()
	fewer(t, "what came down for a line added to a large file", f.down-down, 1000)
	texts := f.original.Text("both") + f.original.Text(results["both"].SavedAs) + f.original.Text("run") + f.original.Text("src/deep/a")
	equal(t, "in the original", texts, "mineagent\n<none>one\ntwo\n")
	equal(t, "the large file", f.original.Text("large") == f.agent.Text("large"), true)
	branches, err := f.Fetch(ctx, []string{counted.Commits[0].Tip})
	must(t, err)
	equal(t, "the branch", f.sh(f.original, "git fsck; git log --format=%s "+branches[0].Branch), "Second\nfirst")
	equal(t, "on the server after the apply", f.onServer(), 0)

	f.sh(f.original, "rm out; echo run > run; chmod 777 run")
	must(t, f.Rewind(began))
	f.restart()
	contains(t, f.listed(), "added out, deleted run")
	equal(t, "the server hears of an undo", f.onServer() >= 2, true)
}

func TestWhatIsHiddenNeverTravels(t *testing.T) {
	t.Parallel()
	for _, worktree := range []bool{false, true} {
		f := newRemoteBench(t, ".env", "*.pem")
		secret, packages := noise(300), noise(300)
		main := f.original
		if worktree {
			main = newBench(t).original
		}
		main.Write(t, ".env", secret)
		main.Write(t, "old.pem", secret+"old")
		f.sh(main, "git init -q; echo code > code; git add .; git commit -qm one; git rm -q old.pem; git commit -qm two")
		if worktree {
			f.sh(main, "git worktree add -q -b feature "+string(f.original))
		}
		f.original.Write(t, "node_modules/left", packages)
		f.send()
		f.original.Write(t, "later.pem", secret+"later")
		equal(t, "edits", f.sendEdits().Changed, 0)
		equal(t, "a secret or a package travelled",
			strings.Contains(f.carried.String(), secret) || strings.Contains(f.carried.String(), packages), false)
		equal(t, "git's objects hold a secret", strings.Contains(f.sh(f.agent, "git cat-file --batch-all-objects --batch"), secret), false)
		equal(t, "inside", f.sh(f.agent, "ls -A; git status --short; git log --format=%s"), ".git\ncode\ntwo\none")
		equal(t, "pending", f.listed()+f.pending().Copies[0].NotSent[0].Path, ".env")
		equal(t, "on the server", f.onServer(), 0)
		equal(t, "what the server knows to be left out", fmt.Sprint(f.inbox().delivery().Offer.NotSent), "[{node_modules ignored}]")
	}
}

func TestGitIsToldNotToMissWhatIsNotSent(t *testing.T) {
	t.Parallel()
	f := newRemoteBench(t)
	f.sh(f.original, "git init -q; echo video > video; echo code > code; git add .; git commit -qm one; "+
		"git pack-refs --all; git branch other; chmod 4755 code")
	must(t, os.Remove(f.original.At("video")))
	must(t, syscall.Mkfifo(f.original.At("video"), 0o600))
	f.send()
	equal(t, "inside", f.sh(f.agent, "git status --short; git branch --format='%(refname:short)' | wc -l; stat -c %a code"), "M code\n2\n755")
	equal(t, "in the original", f.sh(f.original, "git ls-files -v video"), "H video")
	equal(t, "pending", f.listed(), "")
	equal(t, "edits", f.sendEdits().Changed, 0)
}

func TestLaterOnlyWhatChangedIsSent(t *testing.T) {
	t.Parallel()
	f := newRemoteBench(t)
	for _, name := range []string{"a/one", "a/two", "b/gone", "both", "swap", "grows"} {
		f.original.Write(t, name, noise(20_000))
	}
	f.send()
	up := f.up
	f.original.Write(t, "a/one", noise(20_000))
	equal(t, "edits", f.sendEdits().Changed, 1)
	fewer(t, "what went up", f.up-up, 21_000)
	f.agent.Expect(t, f.original.State(t))

	f.sh(f.agent, "echo agent > both; echo own > own")
	f.sh(f.original, "rm -r b swap; mkdir -p swap/in; echo new > swap/in/new; echo mine > both; chmod +x a/two")
	must(t, os.Truncate(f.original.At("grows"), 150<<20))
	sent := f.sendEdits()
	equal(t, "kept", len(sent.Kept) == 1 && sent.Kept[0].Path == "both", true)
	equal(t, "inside", f.sh(f.agent, "ls; cat both swap/in/new; test -x a/two"), "a\nboth\ngrows\nown\nswap\nagent\nnew")
	equal(t, "pending", f.listed(), "modified both conflict, added own")

	// The edit arrives, its answer is lost, and the person edits on.
	f.original.Write(t, "a/one", "second")
	f.wanted = func(*api.Wanted) error {
		if f.agent.Text("a/one") == "second" {
			return api.Errorf(api.CodeLost, "Lost.")
		}
		return nil
	}
	_, err := f.SendEdits(ctx)
	equal(t, "the failure", api.HasCode(err, api.CodeLost), true)
	f.wanted = nil
	f.restart()
	f.original.Write(t, "a/one", "third")
	equal(t, "pending after the lost answer", f.listed(), "modified both conflict, added own")
	f.sendEdits()
	equal(t, "the last edit", f.agent.Text("a/one"), "third")

	f.sh(f.original, "rm -r ./*")
	_, err = f.SendEdits(ctx)
	contains(t, api.AsError(err).Message, "missing or empty")
	equal(t, "inside, after the folder's disk is gone", f.agent.Text("a/one"), "third")
}

func TestACutTransferGoesOnInTheMiddleOfAFile(t *testing.T) {
	t.Parallel()
	const size = 4 << 20
	f := newRemoteBench(t)
	f.original.Write(t, "large", noise(size))
	f.cutAfter = size * 5 / 8
	equal(t, "the upload is lost", api.HasCode(f.Remote().Send(ctx), api.CodeLost), true)
	contains(t, api.AsError(f.server.Ensure(ctx)).Message, "has not arrived")
	f.restart()
	f.up = 0
	f.send()
	fewer(t, "the rest of the upload", f.up, size*5/8)
	f.agent.Expect(t, f.original.State(t))

	before := f.original.State(t)
	f.agent.Write(t, "a-small", "small")
	f.agent.Write(t, "large", noise(size))
	listed := f.pending().Changes
	f.cutAfter = size * 5 / 8
	equal(t, "the apply is lost", api.HasCode(f.tryApply(listed), api.CodeLost), true)
	f.original.Expect(t, before)
	f.restart()
	f.down = 0
	reviewed := f.agent.Text("a-small")
	f.agent.Write(t, "a-small", "unreviewed")
	must(t, f.tryApply(listed))
	fewer(t, "the rest of the download", f.down, size*5/8)
	equal(t, "in the original", f.original.Text("a-small") == reviewed && f.original.Text("large") == f.agent.Text("large"), true)
	equal(t, "pending", f.listed(), "modified a-small")
}

func TestAnUploadThatIsGivenUpIsDeleted(t *testing.T) {
	t.Parallel()
	f := newRemoteBench(t)
	f.original.Write(t, "file", "content")
	must(t, f.Remote().Send(ctx))
	equal(t, "a fresh one stays", f.server.manager.SweepInboxes(), 1)
	must(t, os.Chtimes(f.inbox().dir, time.Time{}, time.Now().Add(-inboxLife-time.Hour)))
	equal(t, "an old one stays", f.server.manager.SweepInboxes(), 0)
	equal(t, "what is left", f.sh(f.data, "find server/inboxes server/transit -mindepth 1"), "")
}
