package scenario

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/tests/foldertest"
)

// leftOf lists what a computer's data folder holds of copies that go to a remote, or come from a device.
func (p person) leftOf(folder string) string {
	return p.hostShell(p.Home().Data, "find "+folder+" -mindepth 2 -maxdepth 2 2>/dev/null || true")
}

func TestAFolderIsACopyOnARemote(t *testing.T) {
	t.Parallel()
	p := paired(t)
	folder, docs := p.project("a:b 项目"), foldertest.Folder(p.folder("docs"))
	p.hostShell(string(folder),
		"echo KEY-env > .env; git add .env; "+agentGit+"commit -qm key; mkdir node_modules; echo host > node_modules/built")
	p.saves(docs, "guide", "one")
	p.hostShell(string(folder),
		"git config --global user.email device@example.com; mkdir -p ~/.config/git; echo '*.mine' > ~/.config/git/ignore")
	before := folder.State(t)
	name := fmt.Sprint("box", serial.Add(1))
	creating := p.start(nil, "paddock", "create", name, string(folder), string(docs)+":ro", "--hide", ".env")
	equal(t, "the status of create: "+creating.stderr.String(), creating.status(), 0)
	t.Cleanup(func() { _, _ = p.Output("paddock", "rm", "--force", name) }) // it is gone unless the test has failed
	contains(t, creating.stderr.String(), "is a copy on tower", "is a read-only copy on tower")
	equal(t, "the modes", fmt.Sprint(p.sandbox(name).Folders[0].Mode, " ", p.sandbox(name).Folders[1].Mode), "copy ro")
	equal(t, "inside", p.sh(name, "pwd; cat draft.md "+docs.At("guide")+"; ls -d .env node_modules 2>/dev/null; "+
		"git cat-file --batch-all-objects --batch | grep -ac KEY-; sudo touch "+docs.At("x")+" 2>/dev/null || echo read-only"),
		string(folder)+"\nuntracked\none0\nread-only")

	equal(t, "the device's git settings", p.sh(name, "git config user.email; git check-ignore a.mine"), "device@example.com\na.mine")

	// The server takes checkpoints and undoes by itself.
	p.sh(name, "rm -r src")
	p.owner.paddock("undo", name, "--yes")
	p.sh(name, "echo four >> src/cart.ts; "+agentGit+
		"commit -qam 'Add four'; echo agent | tee draft.md new; rm run.sh; mkdir .git/hooks; echo 'exit 1' > .git/hooks/post-merge")
	folder.Expect(t, before)

	p.saves(folder, "draft.md", "mine")
	p.saves(folder, "later", "later")
	p.saves(docs, "guide", "two")
	running := p.start(nil, "paddock", "run", "shell", string(folder), string(docs)+":ro", "--", "-c", "cat later draft.md "+docs.At("guide"))
	equal(t, "what run finds", fmt.Sprint(running.status(), running.stdout.String()), "0lateragent\ntwo")
	contains(t, running.stderr.String(), "Sent 1 edit", "Not sent, draft.md")
	const waiting = "modified draft.md, added new, deleted run.sh, modified src/cart.ts"
	equal(t, "changes", p.changed(name), waiting)
	contains(t, p.paddock("diff", name, "src"), "+four")
	p.fails(1, []string{"rm", name}, "not applied", "Add four", "run.sh (deleted)", "--force")
	p.fails(1, []string{"set", name, "--hide", "*.pem", "--yes"}, "not applied")

	second := paired(t)
	equal(t, "changes on a second device", second.changed(name), waiting)
	contains(t, second.paddock("diff", name, "src"), "+four")
	second.fails(1, []string{"apply", name, "--yes"}, "only that device can apply")
	second.fails(1, []string{"send", name}, "only that device can send")
	second.fails(1, []string{"set", name, "--unhide", ".env", "--yes", "--"}, "only that device can change what is hidden")
	second.fails(1, []string{"share", name, "--on-server", p.owner.folder("own"), "--yes"}, "--allow-folders")
	second.fails(1, []string{"set", name, "--containers", "--yes"}, "run containers inside", "--allow-host")
	second.fails(1, []string{"create", "nested", "--containers"}, "run containers inside", "--allow-host")

	taken := data[api.Applied](p.person, "apply", name, "new", "run.sh", "--yes").Before
	equal(t, "in the original folder", folder.Text("new")+folder.Text("run.sh"), "agent\n<none>")
	equal(t, "the newest checkpoint", data[[]api.Checkpoint](p.person, "checkpoints", name)[0].ID, taken)
	equal(t, "what the apply changed", p.changed(name, "--since", taken), "added new, deleted run.sh")
	p.paddock("undo", name, "--yes", "--since", taken)
	equal(t, "after the undo", folder.Text("new")+folder.Text("run.sh"), "<none>echo hi\n")
	equal(t, "changes after the undo, on the other device", second.changed(name), waiting)

	p.paddock("stop", name)
	p.local.killService()
	applied := data[api.Applied](p.person, "apply", name, "--yes")
	equal(t, "both versions", folder.Text("draft.md")+folder.Text(applied.Files[0].SavedAs), "mineagent\n")
	equal(t, "the original repository", p.hostShell(string(folder),
		"git log -1 --format=%s "+applied.Branches[0].Branch+"; git fsck; git show "+applied.Branches[0].Branch+":.env"), "Add four\nKEY-env")
	equal(t, "a hook arrived", exists(folder.At(".git/hooks/post-merge")), false)

	p.paddock("unshare", name, string(docs), "--yes")
	p.paddock("set", name, "--hide", "later", "--yes")
	p.paddock("start", name)
	equal(t, "inside the new copy", p.sh(name, "cat draft.md; ls later .env "+docs.At("guide")+" 2>/dev/null || true"), "mine")
	p.paddock("rm", name)
	equal(t, "what is left on the device", p.leftOf("sent"), "")
}

// callAt makes a call that no client has a method for.
func (p person) callAt(method, route string, body any) string {
	p.t.Helper()
	encoded, err := json.Marshal(body)
	p.check(err)
	request, err := http.NewRequest(method, "http://paddock"+route, bytes.NewReader(encoded))
	p.check(err)
	request.Header.Set("Content-Type", "application/json")
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return p.Home().Dial(ctx)
	}}
	response, err := transport.RoundTrip(request)
	p.check(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	p.check(err)
	return string(answer)
}

func TestADevicesPathNamesNothingOnTheServer(t *testing.T) {
	t.Parallel()
	p, name := atServer(t), fmt.Sprint("box", serial.Add(1))
	own := foldertest.Folder(p.folder("own"))
	own.Write(t, "private", "the server's")
	request := api.CreateSandbox{Name: name}
	for i, path := range []string{`C:\Users\me\shop`, string(own)} {
		folder := api.Folder{Path: path, Mode: api.Live, Sent: strings.Repeat(fmt.Sprint(i), 16), From: "laptop"}
		request.Folders = append(request.Folders, folder)
		contains(t, p.callAt("POST", "/v1/local/sandboxes", request), "not_sent")
		p.callAt("POST", "/v1/local/transfers/"+name+"/offer?"+url.Values{"folder": {path}, "sent": {folder.Sent}}.Encode(),
			api.Parcel{Purpose: api.OfferFirst, Tree: strings.Repeat("0", 64)})
	}
	_, err := p.client().Create(context.Background(), request)
	p.check(err)
	defer p.paddock("rm", "--force", name)
	equal(t, "inside", p.sh(name, "pwd; ls -A "+string(own)+"; touch new "+own.At("new")), "/mnt/c/Users/me/shop")
	equal(t, "the server's own folder has changed", exists(own.At("new")), false)
	for _, path := range []string{"/etc", "/.paddock", "/", "/srv/../etc", `C:\..\..\etc`, "relative"} {
		contains(t, p.callAt("POST", "/v1/local/sandboxes",
			api.CreateSandbox{Name: "refused", Folders: []api.Folder{{Path: path, Mode: api.Copy, Sent: request.Folders[0].Sent}}}), `"invalid"`)
	}
}
