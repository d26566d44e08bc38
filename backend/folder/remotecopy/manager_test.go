package remotecopy

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/home"
	"paddock/backend/store"
	"paddock/tests/foldertest"
)

var (
	must = foldertest.Must
	ctx  = context.Background()
)

// liar is a server that grants every request, takes all that it is offered, and says of its sandbox what a test likes.
type liar struct {
	sandbox  api.Sandbox
	pending  api.Pending
	arrived  bool
	received bytes.Buffer
	offers   int
}

func (l *liar) Do(request *http.Request) (*http.Response, error) {
	_, err := io.Copy(&l.received, request.Body)
	return &http.Response{Body: http.NoBody}, err
}

func (l *liar) Call(_ context.Context, method, path string, body, result any) error {
	var answer any = l.sandbox
	switch request := body.(type) {
	case api.Parcel:
		l.offers, l.arrived = l.offers+1, true
		answer = api.Wanted{All: l.offers%2 == 1}
	case api.CreateSandbox:
		return l.grant(request.Folders, result)
	case *api.ChangeShares:
		return l.grant(request.Share, result)
	}
	switch {
	case method == http.MethodGet && path == sandboxes:
		answer = []api.Sandbox{l.sandbox}
	case strings.Contains(path, "/survey"):
		answer = api.Survey{Tree: checkpoint.Hash{}.String()}
	case strings.Contains(path, "/pending"):
		answer = l.pending
	}
	return pass(answer, result)
}

func (l *liar) grant(folders []api.Folder, result any) error {
	if len(folders) > 0 && !l.arrived {
		return api.Errorf(api.CodeNotSent, "Send it.")
	}
	l.arrived, l.sandbox.Folders = false, append(l.sandbox.Folders, folders...)
	return pass(l.sandbox, result)
}

func pass(answer, result any) error {
	encoded, _ := json.Marshal(answer)
	return json.Unmarshal(encoded, result)
}

func onLiar(t *testing.T) (Sandbox, *liar) {
	data := foldertest.New(t, t.TempDir())
	db, err := store.Open(data.At("paddock.db"))
	must(t, err)
	t.Cleanup(func() { db.Close() })
	c, err := New(home.Home{Config: string(data), Data: string(data), State: string(data), Runtime: string(data)},
		db, checkpoint.Open(data.At("checkpoints")), func() {})
	must(t, err)
	server := &liar{sandbox: api.Sandbox{Name: "box"}}
	return c.At("tower", server, "box"), server
}

// writeSecret writes what cannot be compressed, and so shows as it is if it travels.
func writeSecret(t *testing.T, in foldertest.Folder, name string) []byte {
	secret := make([]byte, 200)
	_, _ = rand.Read(secret)
	in.Write(t, name, string(secret))
	return secret
}

func TestAServerCannotUnhideAFile(t *testing.T) {
	s, server := onLiar(t)
	folder := foldertest.New(t, t.TempDir())
	hidden, shown := writeSecret(t, folder, ".env"), writeSecret(t, folder, "code")
	_, err := s.Create(ctx, api.CreateSandbox{Name: "box", Hide: []string{".env"}})
	must(t, err)
	// From here on it claims that the sandbox hides nothing, and shares dependency folders.
	_, err = s.ChangeShares(ctx, api.ChangeShares{Share: []api.Folder{{Path: string(folder), Mode: api.Live}}})
	must(t, err)
	server.sandbox.ShareDeps = true
	packages, edited := writeSecret(t, folder, "node_modules/built"), writeSecret(t, folder, "later")
	_, err = s.SendEdits(ctx, api.SendEdits{})
	must(t, err)
	got := server.received.Bytes()
	if bytes.Contains(got, hidden) || bytes.Contains(got, packages) || !bytes.Contains(got, shown) || !bytes.Contains(got, edited) {
		t.Fatal("the server got the hidden file or the packages, or not the rest")
	}
}

func TestAServerCannotNameAnotherFolder(t *testing.T) {
	s, server := onLiar(t)
	folder, private := foldertest.New(t, t.TempDir()), foldertest.New(t, t.TempDir())
	folder.Write(t, "code", "mine")
	secret, before := writeSecret(t, private, "key"), private.State(t)
	_, err := s.Create(ctx, api.CreateSandbox{Name: "box", Folders: []api.Folder{{Path: string(folder), Mode: api.Live}}})
	must(t, err)
	// It moves the copy's id to another path, and lists work of its own invention for the real one.
	server.sandbox.Folders[0].Path = string(private)
	server.pending.Changes = []api.PendingChange{{Change: api.Change{Folder: string(folder), Path: "invented"}}}

	if _, err := s.SendEdits(ctx, api.SendEdits{Folders: []string{string(private)}}); err == nil {
		t.Error("edits are sent of a folder that never was")
	}
	_, err = s.SendEdits(ctx, api.SendEdits{})
	must(t, err)
	_, err = s.ChangeShares(ctx, api.ChangeShares{Hide: []string{"*.pem"}})
	must(t, err)
	pending, err := s.Pending(ctx, false)
	must(t, err)
	if len(pending.Changes) == 0 {
		t.Fatal("a copy that is empty has no changes")
	}
	for _, change := range pending.Changes {
		if change.Folder != string(folder) || change.Path != "code" {
			t.Errorf("%s in %s is pending", change.Path, change.Folder)
		}
	}
	_, err = s.Apply(ctx, api.Apply{Files: []api.Reviewed{{Folder: string(private), Path: "key", Hash: pending.Changes[0].Hash}}})
	must(t, err)
	if private.Expect(t, before); bytes.Contains(server.received.Bytes(), secret) {
		t.Fatal("a folder that was never shared has travelled")
	}
}
