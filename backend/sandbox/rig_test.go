//go:build unix

package sandbox_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"paddock/backend/agent"
	"paddock/backend/agent/approval"
	"paddock/backend/api"
	"paddock/backend/engine/image"
	"paddock/backend/engine/launch"
	"paddock/backend/home"
	"paddock/backend/network/port"
	"paddock/backend/network/relay"
	"paddock/backend/network/secret"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/commands"
	"paddock/backend/sandbox/diskcap"
	"paddock/backend/sandbox/features"
	"paddock/backend/store"
	"paddock/tests/fakeengine"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rig is a service with no API, on the fake engine.
type rig struct {
	*sandbox.Manager
	*features.Shared
	t      *testing.T
	home   home.Home
	engine *fakeengine.Engine
	vault  *secret.Vault
	// only replaces the real features.
	only func(*sandbox.Sandbox) []sandbox.Feature

	mu   sync.Mutex
	news chan struct{}
}

func newRig(t *testing.T, only ...func(*sandbox.Sandbox) []sandbox.Feature) *rig {
	t.Parallel()
	// Not the test's own folder: what a closed service still writes must not fail the test.
	root := must(os.MkdirTemp("", "paddock"))
	r := &rig{t: t, home: home.At(root), engine: new(fakeengine.Engine), news: make(chan struct{})}
	if len(only) > 0 {
		r.only = only[0]
	}
	must(0, r.home.Create())
	r.boot()
	t.Cleanup(func() {
		r.Close()
		r.engine.Close()
		r.Store.Close()
		os.RemoveAll(root)
	})
	return r
}

func (r *rig) changed() {
	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.news)
	r.news = make(chan struct{})
}

func (r *rig) boot() {
	db, loader := must(store.Open(r.home.Database())), must(launch.NewLoader(r.home))
	approvals := must(approval.NewQueue(db, r.changed))
	r.Manager = sandbox.NewManager(sandbox.Parts{
		Home: r.home, Store: db, Loader: loader, Approvals: approvals, Changed: r.changed, Engines: &sandbox.Engines{Open: r.engine.Open},
	})
	if r.only != nil {
		must(0, r.Load(r.only))
		return
	}
	r.vault = must(secret.Open(r.home.Config))
	ports := &port.Table{Changed: r.changed}
	hosts := must(relay.New(relay.Options{
		Folder: r.home.Config, Store: db, Forwarded: ports.Forwarded, Log: approvals.Record, Changed: r.changed,
	}))
	r.Shared = must(features.Load(r.Manager, features.Parts{
		Images: &image.Manager{Open: r.engine.Open, Loader: loader, Relay: hosts, Store: db, Changed: r.changed},
		Relay:  hosts, Ports: ports, Vault: r.vault, Access: agent.Access{Store: db, Vault: r.vault},
	}))
}

// restart ends the service with no goodbye, does what happens meanwhile, and starts the next one.
func (r *rig) restart(meanwhile func()) {
	r.Close()
	r.Store.Close()
	meanwhile()
	r.boot()
	r.AwaitKnown(r.t.Context())
}

// await returns once a condition holds, which it tests at each piece of news.
func (r *rig) await(what string, holds func() bool) {
	r.t.Helper()
	for giveUp := time.After(2 * time.Minute); ; {
		r.mu.Lock()
		news := r.news
		r.mu.Unlock()
		if holds() {
			return
		}
		select {
		case <-news:
		case <-giveUp:
			r.t.Fatalf("gave up waiting until %s: %+v", what, r.List())
		}
	}
}

func (r *rig) awaitState(name string, state api.SandboxState) api.Sandbox {
	r.t.Helper()
	var described api.Sandbox
	r.await(name+" is "+string(state), func() bool {
		described, _ = r.Get(name)
		return described.State == state
	})
	return described
}

// request shares a new folder with one file. The PATH keeps the computer's package managers out of it.
func (r *rig) request(name string) api.CreateSandbox {
	folder := must(filepath.EvalSymlinks(r.t.TempDir()))
	must(0, os.WriteFile(filepath.Join(folder, "notes"), []byte("mine\n"), 0o644))
	return api.CreateSandbox{
		Name: name, Image: "base", Approval: api.AllowAlways, Folders: []api.Folder{{Path: folder, Mode: api.Live}},
		Env: map[string]string{"PATH": "/bin"},
	}
}

func (r *rig) create(name string, edits ...func(*api.CreateSandbox)) *sandbox.Sandbox {
	r.t.Helper()
	request := r.request(name)
	for _, edit := range edits {
		edit(&request)
	}
	if _, err := r.Create(r.t.Context(), request); err != nil {
		r.t.Fatal(err)
	}
	return must(r.Find(name))
}

func (r *rig) run(s *sandbox.Sandbox, command string) string {
	r.t.Helper()
	result, err := sandbox.Of[*commands.Feature](s).ExecTool(r.t.Context(), "A test", api.ExecArgs{Command: command}, func(string) {})
	if err != nil || result.ExitCode != 0 {
		r.t.Fatalf("%s: %+v, %v", command, result, err)
	}
	return strings.TrimSpace(result.Stdout)
}

func (r *rig) change(s *sandbox.Sandbox, change api.ChangeSandbox) api.Sandbox {
	r.t.Helper()
	described, err := s.Change(r.t.Context(), change)
	if err != nil {
		r.t.Fatal(err)
	}
	return described
}

// pause fills a sandbox beyond its disk cap.
func (r *rig) pause(s *sandbox.Sandbox) {
	r.t.Helper()
	r.engine.Fill(s.Container(), 100<<30)
	must(sandbox.Of[*diskcap.Feature](s).Report(r.t.Context(), nil))
	r.awaitState(s.Name, api.Paused)
}

func (r *rig) raiseDiskCap(s *sandbox.Sandbox) {
	r.t.Helper()
	r.change(s, api.ChangeSandbox{ChangeCaps: api.ChangeCaps{Disk: 200 << 30}})
}

// hold makes the next call of an engine's method wait until release. It returns what waits for that call.
func (r *rig) hold(method string) (reached func(), release func()) {
	entered, released := make(chan struct{}), make(chan struct{})
	r.engine.Once(method, func() error {
		close(entered)
		<-released
		return nil
	})
	return func() { <-entered }, sync.OnceFunc(func() { close(released) })
}

func (r *rig) noContainers() {
	r.t.Helper()
	if left := must(r.engine.Labelled(context.Background(), nil)); len(left) > 0 {
		r.t.Errorf("containers are left: %v", left)
	}
}

// async runs a call beside the test, and returns what waits for its result.
func async(call func() error) (wait func() error) {
	done := make(chan error, 1)
	go func() { done <- call() }()
	return func() error { return <-done }
}

func failure[T any](_ T, err error) error { return err }
