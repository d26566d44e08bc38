package scenario

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

const mb = 1 << 20

// largeFolder has a file that takes a server two batches to store.
func (p person) largeFolder() foldertest.Folder {
	folder := p.folder("large")
	p.hostShell(folder, "head -c 28M /dev/urandom > video; echo old > small")
	return foldertest.Folder(folder)
}

func (p person) hasStoredUpload() bool {
	return p.hostShell(p.Home().Data, "find uploads -name '*.pack' -size +15M 2>/dev/null || true") != ""
}

func reached(t *testing.T, what string, event <-chan struct{}) {
	t.Helper()
	select {
	case <-event:
	case <-time.After(patience):
		t.Fatal("never reached: " + what)
	}
}

func travelsLess(t *testing.T, what string, got, limit int64) {
	t.Helper()
	if got >= limit {
		t.Fatalf("%s took %d bytes, which is not below %d", what, got, limit)
	}
}

func TestNothingIsLostWhenAnUploadOrAnApplyIsCut(t *testing.T) {
	t.Parallel()
	p := paired(t)
	folder, name := p.largeFolder(), fmt.Sprint("box", serial.Add(1))
	cut := p.wire.CutAfter(20 * mb)
	creating := p.start(nil, "paddock", "create", name, string(folder))
	reached(t, "the cut", cut)
	p.local.await("the upload's progress", func(state api.State) bool {
		return len(state.Jobs) == 1 && state.Jobs[0].Location == remoteName && state.Jobs[0].Transfer.Bytes > 16*mb &&
			state.Jobs[0].Transfer.Total > 28*mb
	})
	eventually(t, "the progress to be shown", func() bool { return strings.Contains(creating.stderr.String(), "of 28") })
	eventually(t, "the first batch to be stored", p.owner.hasStoredUpload)
	p.local.killService()
	equal(t, "the status of the first create", creating.status(), 1)
	equal(t, "a sandbox is on the server", p.owner.sandbox(name).Name, "")

	p.wire.Restore()
	sent := p.wire.Sent()
	p.paddock("create", name, string(folder))
	t.Cleanup(func() { p.owner.paddock("rm", "--force", name) })
	travelsLess(t, "the rest of the upload", p.wire.Sent()-sent, 14*mb)
	const sums = "cksum video small"
	equal(t, "the copy", p.sh(name, sums), p.hostShell(string(folder), sums))

	sent = p.wire.Sent()
	p.saves(folder, "small", "edited")
	contains(t, p.paddock("send", name), "Sent 1 edit")
	twin := p.create(string(folder))
	equal(t, "a second sandbox's copy", p.sh(twin, sums), p.hostShell(string(folder), sums))
	travelsLess(t, "an edit and a second sandbox", p.wire.Sent()-sent, mb/4)

	p.sh(name, "head -c 8M /dev/urandom > video; echo agent > small")
	before := folder.State(t)
	cut = p.wire.CutAfterReceiving(3 * mb)
	applying := p.start(nil, "paddock", "apply", name, "--yes")
	reached(t, "the cut", cut)
	p.local.killService()
	equal(t, "the status of the first apply", applying.status(), 1)
	folder.Expect(t, before)
	p.owner.fails(1, []string{"rm", name}, "not applied", "video")

	// The second outlasts its cut.
	p.wire.Restore()
	cut = p.wire.CutAfterReceiving(3 * mb)
	applying = p.start(nil, "paddock", "apply", name, "--yes")
	reached(t, "the cut", cut)
	folder.Expect(t, before)
	p.wire.Restore()
	equal(t, "the status of the second apply", applying.status(), 0)
	equal(t, "in the original folder", p.hostShell(string(folder), sums+"; ls -A"), p.sh(name, sums+"; ls -A"))
	equal(t, "changes", p.changed(name), "")
}

func TestAnUploadOutlivesItsServer(t *testing.T) {
	t.Parallel()
	local, server := withoutEngine(t), newcomer(t)
	address, err := server.Listen()
	local.check(err)
	wire, err := local.Pair(remoteName, server.Computer, address)
	local.check(err)
	defer wire.Close()
	p, folder := local.aimedAt(remoteName), local.largeFolder()

	cut := wire.CutAfter(22 * mb)
	creating := p.start(nil, "paddock", "create", "box", string(folder))
	reached(t, "the cut", cut)
	eventually(t, "the first batch to be stored", server.hasStoredUpload)
	server.killService()
	address, err = server.Listen()
	local.check(err)
	sent := wire.Sent()
	wire.Lead(address)
	wire.Restore()
	// Having no image, it gets as far as asking for one.
	equal(t, "the status of create", creating.status(), 1)
	contains(t, creating.stderr.String(), "image is not prepared")
	travelsLess(t, "the rest of the upload", wire.Sent()-sent, 14*mb)
	equal(t, "what is left on the device", p.leftOf("sent"), "")
}
