//go:build unix

package copies

import (
	"os"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

func TestOnlyTheChosenFilesComeBackAndAsTheyWereListed(t *testing.T) {
	b := newBench(t)
	b.original.Write(t, "a", "first", "b", "first", "c", "first")
	b.send()
	b.agent.Write(t, "a", "reviewed", "b", "unchosen", "c", "reviewed")
	listed := b.pending().Changes
	b.agent.Write(t, "a", "slipped in")
	b.agent.Remove(t, "c")

	var shown api.Diffs
	must(t, b.Diffs(ctx, seen(listed[0]), &shown))
	equal(t, "the diff", shown.Diffs[0].Hunks[0].Lines[1].Text, "reviewed")
	equal(t, "the deleted file", b.apply(listed[0], listed[2])["c"].Refusal, refusedChanged)
	equal(t, "files", b.original.Text("a")+" "+b.original.Text("b")+" "+b.original.Text("c"), "reviewed first first")
	equal(t, "pending", b.listed(), "modified a, modified b, deleted c")

	b.applyAll()
	b.agent.Write(t, "a", "third")
	equal(t, "a list from before the last apply", b.apply(listed[0])["a"].Refusal, refusedChanged)
	equal(t, "a", b.original.Text("a"), "slipped in")
}

func TestAFileChangedOnBothSidesKeepsBoth(t *testing.T) {
	b := newBench(t)
	b.original.Write(t, "both", "first", "they-deleted", "first", "i-deleted", "first", "alike", "first", "folder/x", "first")
	b.send()
	b.agent.Remove(t, "they-deleted", "folder")
	b.agent.Write(t, "both", "agent", "i-deleted", "agent", "new", "agent", "alike", "same", "folder", "agent", "tree/leaf", "agent")
	b.original.Remove(t, "i-deleted")
	b.original.Write(t, "both", "mine", "they-deleted", "mine", "new", "mine", "alike", "same", "folder/mine", "mine", "tree", "mine")
	equal(t, "pending", b.listed(), "modified both conflict, modified folder conflict, deleted folder/x, modified i-deleted conflict, "+
		"added new conflict, deleted they-deleted conflict, added tree/leaf conflict")

	results := b.applyAll()
	for _, path := range []string{"both", "folder", "i-deleted", "new", "tree/leaf"} {
		equal(t, "the agent's "+path, b.original.Text(results[path].SavedAs), "agent")
	}
	for _, path := range []string{"both", "folder/mine", "new", "they-deleted", "tree"} {
		equal(t, "my "+path, b.original.Text(path), "mine")
	}
	equal(t, "what I deleted", b.original.Text("i-deleted"), "<none>")
	equal(t, "kept", results["they-deleted"].Kept, true)
	equal(t, "pending", b.listed(), "")
}

func TestWhatWasNeverSentIsNoDeletion(t *testing.T) {
	b := newBench(t, ".env", "keys/")
	b.Nested = []string{"app/live"}
	b.original.Write(t, ".gitignore", "dist", "app/package.json", "{}", "app/.env", "key", "app/keys/a", "key", "app/__pycache__/out",
		"built", "app/node_modules/x", "mine", "app/live/file", "mine", "app/real", "key")
	must(t, os.Symlink("app/real", b.original.At(".env")))
	b.send()
	equal(t, "sent", b.sh(b.agent, "find . | sort | xargs"), ". ./.gitignore ./app ./app/live ./app/package.json")
	equal(t, "not sent", len(b.pending().Copies[0].NotSent), 6)
	b.original.Write(t, "app/later", "mine")

	b.agent.Remove(t, "app")
	b.agent.Write(t, ".env", "agent", "node_modules/linux", "agent")
	equal(t, "pending", b.listed(), "added .env refused, deleted app/package.json")
	b.applyAll()
	equal(t, "left", b.sh(b.original, "find . ! -type d | sort | xargs"),
		"./.env ./.gitignore ./app/.env ./app/__pycache__/out ./app/keys/a ./app/later ./app/live/file ./app/node_modules/x ./app/real")
	equal(t, "pending", b.listed(), "added .env refused")
}

func TestAFolderThatIsNotMountedIsNoDeletion(t *testing.T) {
	b := newBench(t)
	b.original.Write(t, "a", "first", "b", "first")
	b.send()
	must(t, os.Rename(string(b.agent), b.data.At("away")))
	equal(t, "with the copy away", b.listed(), "")
	must(t, os.Rename(b.data.At("away"), string(b.agent)))

	b.agent.Remove(t, "a")
	b.agent.Write(t, "b", "agent")
	listed := b.pending().Changes
	must(t, os.Rename(string(b.original), b.data.At("away")))
	for _, mountPoint := range []bool{false, true} {
		if mountPoint {
			must(t, os.Mkdir(string(b.original), 0o755))
		}
		equal(t, "with the folder away", b.listed(), "deleted a refused, modified b refused")
		_, err := b.Apply(ctx, seen(listed...), time.Now())
		contains(t, api.AsError(err).Message, "not mounted")
	}
	must(t, os.Remove(string(b.original)))
	must(t, os.Rename(b.data.At("away"), string(b.original)))
	equal(t, "with the folder back", b.listed(), "deleted a, modified b")
}

func TestWithItsCheckpointsDeletedACopyReplacesNothing(t *testing.T) {
	b := newBench(t)
	b.original.Write(t, "a", "first", "b", "first", "c", "first")
	b.send()
	b.agent.Remove(t, "a")
	b.agent.Write(t, "b", "agent")
	b.data.Remove(t, "checkpoints")
	b.send()
	equal(t, "pending", b.listed(), "added b conflict")
}

func TestApplyFollowsNoLink(t *testing.T) {
	b, outside := newBench(t), foldertest.New(t, t.TempDir())
	outside.Write(t, "file", "outside")
	before := outside.State(t)
	b.original.Write(t, "theirs/file", "first", "mine/file", "first", "plain", "first")
	must(t, os.Symlink(string(outside), b.original.At("link")))
	b.send()
	b.sh(b.agent, "rm -r theirs link; ln -s "+string(outside)+" theirs; mkdir link; "+
		"echo agent | tee link/file mine/file plain run; chmod 6755 run")
	b.sh(b.original, "rm -r mine plain; ln -s "+string(outside)+" mine; ln -s "+outside.At("file")+" plain")
	listed := b.pending().Changes
	contains(t, b.apply(listed[1])["link/file"].Refusal, "lies where its folder should be")
	equal(t, "the link that leads out is risky", listed[5].Path == "theirs" && listed[5].Risky, true)

	b.applyAll()
	outside.Expect(t, before)
	equal(t, "home", b.sh(b.original, "cat link/file mine.agent/file plain.agent-* | xargs; test -L theirs; stat -c %a run"),
		"agent agent agent\n755")
	equal(t, "pending", b.listed(), "")
}

func TestApplyMakesNoBareRepository(t *testing.T) {
	b := newBench(t)
	b.send()
	b.sh(b.agent, "git init -q --bare --template= docs")
	contains(t, b.applyAll()["docs/HEAD"].Refusal, "git repository")
}

func TestWorkThatAnUndoTookBackIsPendingAgain(t *testing.T) {
	b := newBench(t)
	b.original.Write(t, "a", "first", "b", "first")
	b.send()
	b.agent.Write(t, "a", "agent", "b", "agent")
	before := time.Now()
	b.applyAll()
	b.original.Write(t, "a", "first")
	equal(t, "after an edit of the person's", b.listed(), "")
	must(t, b.Rewind(before))
	equal(t, "after an undo", b.listed(), "modified a")
}
