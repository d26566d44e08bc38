// Package remotecopy is a device's side of the folders that it shares with sandboxes on servers: it sends them
// as copies, and brings the work in them back.
//
// A server is never asked which folders those are, nor what is hidden in them. Only the registry says that.
package remotecopy

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"paddock/backend/api"
	"paddock/backend/folder/checkpoint"
	"paddock/backend/folder/copies"
	"paddock/backend/folder/share"
	"paddock/backend/folder/undo"
	"paddock/backend/home"
	"paddock/backend/store"
)

const sandboxes = "/v1/" + api.Local + "/sandboxes"

// Server takes calls on its own routes. Every failure but a cancellation is an *api.Error.
type Server interface {
	Do(*http.Request) (*http.Response, error)
	Call(ctx context.Context, method, path string, body, result any) error
}

// Manager serves all remotes.
type Manager struct {
	private  []string
	device   string
	registry registry
	copies   *copies.Manager
	history  *undo.Manager
	changed  func()

	mu    sync.Mutex // guards trips
	trips []*transferJob
}

// New takes the checkpoints that applies are undone from. It calls changed when a job has news.
func New(h home.Home, db *store.Store, checkpoints *checkpoint.Store, changed func()) (*Manager, error) {
	data, err := filepath.EvalSymlinks(h.Data)
	device, _ := os.Hostname() // it is only ever shown
	if device == "" {
		device = "another device"
	}
	return &Manager{
		private: h.Folders(), device: device, registry: registry{db: db, busy: map[string]bool{}}, changed: changed,
		copies: &copies.Manager{
			Dir: filepath.Join(data, "sent", "copies"), Store: checkpoints, OS: runtime.GOOS,
			Transit: checkpoint.Open(filepath.Join(data, "sent", "stores")),
		},
		history: &undo.Manager{Store: checkpoints, Changed: func() {}, Exists: func(string) bool { return true }},
	}, err
}

// Sandbox is one on a server, which need not exist.
type Sandbox struct {
	*Manager
	server       Server
	remote, name string
}

// At names a sandbox on the remote of that name.
func (m *Manager) At(remote string, server Server, sandbox string) Sandbox {
	return Sandbox{m, server, remote, sandbox}
}

func (s Sandbox) path(rest string) string { return sandboxes + "/" + url.PathEscape(s.name) + rest }

// view is a sandbox as its server describes it, with the copies in it that this device has sent.
type view struct {
	Sandbox
	described api.Sandbox
	sent      []entry
}

func (s Sandbox) describe(ctx context.Context) (view, error) {
	v := view{Sandbox: s}
	entries, err := s.registry.of(s.name)
	if err == nil {
		err = s.server.Call(ctx, http.MethodGet, s.path(""), nil, &v.described)
	}
	for _, e := range entries {
		if err == nil && e.in(v.described) {
			v.sent, v.name = append(v.sent, e), e.Sandbox
		}
	}
	return v, err
}

// look is describe, and asks nothing if this device has sent nothing to a sandbox of that name.
func (s Sandbox) look(ctx context.Context) (view, error) {
	if entries, err := s.registry.of(s.name); len(entries) == 0 {
		return view{Sandbox: s}, err
	}
	return s.describe(ctx)
}

func (v view) copyOf(e entry, t *transferJob) copies.Copy {
	line := holder{v.server, e}
	subject := copies.Subject{
		SandboxID: e.ID, Sandbox: e.Sandbox, Folder: e.Folder, ShareDeps: e.ShareDeps, Holder: line, Inside: line.inside, Meter: t.meter(),
	}
	if subject.Place, subject.Task = e.Place, e.Task; !e.ReadOnly {
		subject.Alter = line.alter
	}
	var beside []api.Folder
	for _, path := range e.Beside {
		beside = append(beside, api.Folder{Path: path})
	}
	for _, other := range v.sent {
		beside = append(beside, other.folder(""))
	}
	subject.Nest(beside, share.Hider(e.Hide))
	subject.HiddenKey, subject.Show = fmt.Sprintf("%q", e.Hide), e.Show
	return v.copies.Of(subject)
}

// set is the copies that the sandbox can change. The job may be nil.
func (v view) set(t *transferJob) copies.Set {
	var set copies.Set
	id := fmt.Sprintf("%.8x-sent", sha256.Sum256([]byte(strings.ToLower(v.remote+"/"+v.name))))
	subject := undo.Subject{ID: id, Name: v.name, Original: true}
	for _, e := range v.sent {
		if !e.ReadOnly {
			set.Copies = append(set.Copies, v.copyOf(e, t))
			subject.Folders = append(subject.Folders, undo.Folder{Shared: e.Folder, Source: e.Folder})
		}
	}
	subject.Filter = func(shared string) *checkpoint.Filter {
		return set.Copies[slices.IndexFunc(set.Copies, func(c copies.Copy) bool { return c.Folder == shared })].OriginalFilter()
	}
	set.Originals = v.history.Of(subject)
	return set
}

// hasOthers reports whether the server has a say in what is pending: for copies of its own folders, or of another device's.
func (v view) hasOthers() bool {
	return len(v.sent) == 0 || slices.ContainsFunc(v.described.Folders, func(folder api.Folder) bool {
		return folder.Mode == api.Copy && !v.hasSent(folder.Path)
	})
}

func (v view) hasSent(folder string) bool {
	return slices.ContainsFunc(v.sent, func(e entry) bool { return e.Folder == folder })
}
