// Package setupcache keeps what a task's set-up has made, before any agent has run there, and gives later tasks a copy of it.
package setupcache

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"paddock/backend/api"
	"paddock/backend/internal/bounded"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/setup"
	"paddock/backend/store"
)

// downloads are where package managers keep what they fetch, and nothing that they build from a project. Each is the start of a path
// in the home.
var downloads = strings.Fields(".npm/_cacache/ .local/share/pnpm/store/ .cache/yarn/ .yarn/berry/cache/ .bun/install/cache/ " +
	".cache/pip/http .cache/uv/wheels- .cache/uv/archive- .cache/pypoetry/artifacts/ go/pkg/mod/cache/download/ " +
	".cargo/registry/cache/ .cargo/registry/index/ .gradle/caches/modules-2/ .gradle/wrapper/dists/ .cache/composer/files/")

// Feature is one sandbox's use of the Store. It is a setup.Cache, and comes after all features that greet the guest.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	Store   *Store
	// Source is where the computer has a folder's copy.
	Source  func(api.Folder) string
	Traffic func() ([]api.Traffic, error)

	fresh atomic.Bool

	mu    sync.Mutex // guards the rest
	hello link.Hello
	// brought are the paths that Paddock has written inside by itself.
	brought []string
}

// Install implements sandbox.Feature. Only the set-up that a task is made with is sure to come before its agent.
func (f *Feature) Install(context.Context, api.CreateSandbox) error {
	record := f.Sandbox.Record()
	f.fresh.Store(record.Task != nil && record.Setup.Command != "")
	return nil
}

// Stopped implements sandbox.Feature.
func (f *Feature) Stopped(bool) { f.fresh.Store(false) }

// Greet notes what the guest is told, which a result depends on.
func (f *Feature) Greet(hello *link.Hello) error {
	if f.fresh.Load() {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.hello = *hello
		f.hello.CAs, f.hello.Seeds = nil, nil
	}
	return nil
}

// Bring keeps a path inside out of the result.
func (f *Feature) Bring(name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.hello.Workdir != "" { // else it has no result
		f.brought = append(f.brought, name)
	}
}

// Claim implements setup.Cache. What a set-up does to another folder, to containers or by the host's name is in no result.
func (f *Feature) Claim() bool {
	record := f.Sandbox.Record()
	return f.fresh.Swap(false) && len(record.Folders) == 1 && !record.Containers &&
		!strings.Contains(strings.ToLower(record.Setup.Command), "hostname")
}

func (f *Feature) lent() string { return filepath.Join(f.Sandbox.BootDir(), link.SnapshotFile) }

// Release implements setup.Cache.
func (f *Feature) Release() { _ = os.Remove(f.lent()) } // there may be none

// Forget implements setup.Cache.
func (f *Feature) Forget(id string) { _ = f.Store.Remove(id) } // it is off the list in any case

func digest(parts ...any) string {
	content, _ := json.Marshal(parts) // plain data always encodes
	return fmt.Sprintf("%.16x", sha256.Sum256(content))
}

// scope covers the project, and what a task may see and reach of the person's.
func (f *Feature) scope(record store.Sandbox) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	env := slices.DeleteFunc(slices.Clone(f.hello.Env), func(entry string) bool { return strings.HasPrefix(entry, "HOSTNAME=") })
	slices.Sort(env)
	return digest(record.TaskProject(), f.hello.Workdir, f.hello.UID, f.hello.GID, f.hello.Computer, env, record.Env, record.Hide,
		record.Show, record.SSHAgent, record.Endpoint, record.Arch)
}

// inputs are the keys that a result may have. The first is empty unless the set-up may depend on manifests alone.
type inputs struct{ manifests, sources string }

func (in inputs) keys() []string {
	return slices.DeleteFunc([]string{in.manifests, in.sources}, func(key string) bool { return key == "" })
}

// find lends the sandbox the result that its files call for. It reads all of them only if it has to.
func (f *Feature) find(l *sandbox.Link) (in inputs, found *result, err error) {
	record := f.Sandbox.Record()
	root, err := os.OpenRoot(f.Source(record.Folders[0]))
	if err != nil {
		return in, nil, err
	}
	defer root.Close()
	lend := func(key string) *result {
		if r, ok := f.Store.lend(f.lent(), func(r result) bool { return r.Key == key }); ok {
			return &r
		}
		return nil
	}
	base := digest(f.scope(record), record.ImageID, record.AddOns, record.Setup.Command)
	in.manifests = manifestKey(l.Context, root, record.Setup.Command, base)
	if found = lend(in.manifests); found != nil {
		return in, found, nil
	}
	in.sources, err = sourceKey(l.Context, root, base+record.Task.Start)
	return in, lend(in.sources), err
}

// Choose implements setup.Cache. It waits for one other set-up at most, so that tasks whose set-up fails do not take turns.
func (f *Feature) Choose(l *sandbox.Link, request link.Setup, wanted func() bool, tell func(string)) setup.Plan {
	s := f.Sandbox
	own := &flight{task: s.Name, ended: make(chan struct{}), hopeful: func() bool { return !s.Used() && s.Status().Running() }}
	in, found, err := f.find(l)
	if err == nil && found == nil {
		if other := f.Store.join(in.keys(), own); other != own {
			if other != nil {
				tell(fmt.Sprintf("The task %s is running the same set-up, and this one waits for its result.", other.task))
				await(other, wanted)
			}
			in, found, err = f.find(l)
		}
	}
	if found != nil && s.Sync(l.Context) != nil {
		return setup.Plan{Request: request}
	}
	switch {
	case found != nil:
		return reuse(request, *found)
	case err != nil || !wanted():
		f.Store.land(in.keys(), own, false)
		return setup.Plan{Request: request}
	}
	recording, err := startRecorder(l)
	if err != nil {
		f.Store.land(in.keys(), own, true)
		return setup.Plan{Request: request}
	}
	planned := s.Record()
	return setup.Plan{Request: f.withDownloads(l, request), End: func(succeeded bool) string {
		defer recording.close()
		if !succeeded {
			f.Store.land(in.keys(), own, false)
			return ""
		}
		err := f.keep(recording, planned, in)
		if f.Store.land(in.keys(), own, err != nil && !errors.Is(err, errUsed)); err != nil {
			return fmt.Sprintf("The result is not kept for later tasks: %.300s.", strings.TrimSuffix(err.Error(), "."))
		}
		return "The result is kept for later tasks."
	}}
}

func await(other *flight, wanted func() bool) {
	ticks := time.NewTicker(250 * time.Millisecond)
	defer ticks.Stop()
	for wanted() && other.hopeful() {
		select {
		case <-other.ended:
			return
		case <-ticks.C:
		}
	}
}

// unpack is a script that says $0, and unpacks the lent archive.
const unpack = `printf '%s\n' "$0" && ` + link.GuestPath + " " + link.SnapshotCommand + " " + link.SnapshotUnpack

func reuse(request link.Setup, r result) setup.Plan {
	note := fmt.Sprintf("The command is not run here. This task gets a copy of what it made in the task %s, at %s.",
		r.Task, r.Made.Format("2006-01-02 15:04 UTC"))
	request.Argv, request.Root = []string{"sh", "-c", unpack, note}, true
	return setup.Plan{Request: request, Reused: &api.ReusedSetup{ID: r.Key, Task: r.Task, MadeAt: r.Made}}
}

// withDownloads starts a run with what another has downloaded. Only one on a commit in this task's own history counts, so that
// the set-up of a stranger's branch cannot plant a package.
func (f *Feature) withDownloads(l *sandbox.Link, request link.Setup) link.Setup {
	var history strings.Builder
	run := link.Run{Argv: []string{"git", "rev-list", "--max-count=1000", "HEAD", "--"}}
	_, _ = l.Collect(l.Context, run, nil, bounded.Writer(&history, 1<<17, io.ErrShortWrite), io.Discard) // then it downloads for itself
	scope, commits := f.scope(f.Sandbox.Record()), strings.Fields(history.String())
	r, found := f.Store.lend(f.lent(), func(r result) bool { return r.Scope == scope && slices.Contains(commits, r.Commit) })
	if found && f.Sandbox.Sync(l.Context) == nil {
		script := unpack + " " + link.HomeDir + "/" + strings.Join(downloads, " "+link.HomeDir+"/") + ` && exec "$@"`
		note := "Starting with any packages that the task " + r.Task + " downloaded."
		request.Argv = append([]string{"sh", "-c", script, note}, request.Argv...)
	}
	return request
}

var errUsed = errors.New("the task was used or changed before its set-up had ended")

// keep stores what a run has changed. The record is the sandbox's from before that run.
func (f *Feature) keep(recording *recorder, record store.Sandbox, in inputs) error {
	s := f.Sandbox
	changed := func() bool {
		now := s.Record()
		return s.Used() || !now.Setup.HoldsAgent || f.scope(now) != f.scope(record) || !slices.Equal(now.AddOns, record.AddOns)
	}
	traffic, err := f.Traffic()
	switch {
	case err != nil:
		return err
	case changed():
		return errUsed
	case slices.ContainsFunc(traffic, func(t api.Traffic) bool {
		return t.Host == link.ComputerHost && t.Allowed > 0 && !slices.Contains(record.Packages.Hosts, fmt.Sprint(t.Host, ":", t.Port))
	}):
		return errors.New("it reached a server on this computer, and may have changed something there")
	}
	draft, err := f.Store.draft()
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	r := result{Key: in.sources, Scope: f.scope(record), Folder: record.Task.Folder, Task: s.Name, Command: record.Setup.Command}
	if !record.Task.Dirty {
		r.Commit = record.Task.Start
	}
	r.Size, err = recording.save(f.leftOut(), draft, func(archive io.Reader) error {
		fromManifests, err := inspect(archive, s.Workdir(), record.Task.Branch)
		if fromManifests && in.manifests != "" {
			r.Key = in.manifests
		}
		return err
	})
	if err = errors.Join(err, draft.Close()); changed() {
		return errUsed
	} else if err != nil {
		return err
	}
	return f.Store.add(r, draft.Name())
}

var quoteGlob = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)

// leftOut are globs for what Paddock, and git's look at a task, write while a set-up runs, and for logs and scratch files.
func (f *Feature) leftOut() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	git := quoteGlob.Replace(f.hello.Workdir) + "/.git/"
	globs := []string{
		git + "index", git + "index.lock", git + "objects", "/tmp/tmp.*", "/tmp/node-compile-cache", link.HomeDir + "/.npm/_logs",
		link.HomeDir + "/.paddock*",
	}
	for _, name := range f.brought {
		globs = append(globs, quoteGlob.Replace(name))
	}
	for name := range f.hello.Agents.Settings {
		globs = append(globs, quoteGlob.Replace(path.Join("/etc", name)))
	}
	return globs
}
