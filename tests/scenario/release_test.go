package scenario

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

// testdata/release-59c813e.tar.gz is what that release wrote at this path, less its logs and its guest program. Never write it again.
// Its keys and its remote are made up. Its two projects each have a data.csv of 2.5 MB, and a dist/ and a video.mp4 that it left out.
//   - In shop, which is live, the built-in agent has rewritten src/cart.ts and deleted data.csv.
//   - In draft, a copy, applied.txt has come home, and changes to data.csv and src/cart.ts have not.
const releasePath = "/var/tmp/paddock-59c813e"

// afterRelease is a person who has upgraded from that release. Checkpoints belong to a path, so one test at a time has it.
func afterRelease(t *testing.T) person {
	p := withoutEngine(t)
	above, err := os.Open(filepath.Dir(releasePath))
	p.check(err)
	t.Cleanup(func() { above.Close() })
	p.check(syscall.Flock(int(above.Fd()), syscall.LOCK_EX))
	p.check(os.RemoveAll(releasePath))
	p.check(os.Mkdir(releasePath, 0o700))
	p.check(p.Give(releasePath))
	archive, err := os.Open("testdata/release-59c813e.tar.gz")
	p.check(err)
	defer archive.Close()
	_, err = p.Feed(archive, "tar", "-xpzf", "-", "-C", releasePath)
	p.check(err)

	// The port that its remote had may be anybody's by now.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	p.check(err)
	t.Cleanup(func() { silent.Close() })
	config := foldertest.Folder(releasePath + "/home/config")
	address := regexp.MustCompile(`127\.0\.0\.1:\d+`)
	p.saves(config, "remotes.json", address.ReplaceAllString(config.Text("remotes.json"), silent.Addr().String()))

	p.Env = append(p.Env, "PADDOCK_HOME="+releasePath+"/home")
	t.Cleanup(func() {
		_, _ = p.Output("paddock", "quit") // it may miss the engine
		p.check(os.RemoveAll(releasePath))
	})
	return p
}

func TestWhatAnEarlierReleaseStoredOpensWhole(t *testing.T) {
	t.Parallel()
	p := afterRelease(t)
	shop, draft := foldertest.Folder(releasePath+"/shop"), foldertest.Folder(releasePath+"/draft")
	rows := func(project string) string { return strings.Repeat("a row of "+project+"\n", 200_000)[:2_500_000] }

	equal(t, "shop", fmt.Sprint(p.sandbox("shop").Folders[0].Path, " ", p.sandbox("shop").Approval), string(shop)+" allowlist")
	equal(t, "draft", fmt.Sprint(p.sandbox("draft").Folders[0].Mode), "copy")
	contains(t, p.paddock("policy", "ls"), "rm *", "git push *")
	contains(t, p.paddock("net", "rules", "shop"), "docs.example.com")
	contains(t, p.paddock("activity", "shop"), "rm data.csv", "git push origin", "denied")
	contains(t, p.paddock("chat", "shop", "--list"), "tidy the shop")
	contains(t, p.paddock("secret", "ls"), "PAY_KEY", "pay.example.com")
	contains(t, p.paddock("remote", "ls"), remoteName)

	equal(t, "the last turn", p.changed("shop"), "deleted data.csv, modified src/cart.ts")
	p.paddock("undo", "shop", "--yes")
	equal(t, "undone", shop.Text("src/cart.ts")+shop.Text("dist/app.js"), "one\nbuilt\n")
	equal(t, "data.csv is back", shop.Text("data.csv") == rows("shop"), true)
	p.saves(shop, "later", "mine")
	checkpoints := data[[]api.Checkpoint](p, "checkpoints", "shop")
	p.paddock("undo", "shop", "--to", checkpoints[len(checkpoints)-1].ID, "--yes")
	equal(t, "at the first checkpoint", p.hostShell(string(shop), "ls . dist | xargs"), ".: data.csv dist src video.mp4 dist: app.js")

	equal(t, "pending", p.changed("draft"), "modified data.csv, modified src/cart.ts")
	p.paddock("apply", "draft", "--yes")
	equal(t, "with no conflict", p.hostShell(string(draft), "ls . src | xargs"), ".: applied.txt data.csv dist src video.mp4 src: cart.ts")
	equal(t, "data.csv arrived", draft.Text("data.csv") == rows("draft")+"more\n", true)
	equal(t, "pending at the end", p.changed("draft"), "")
}
