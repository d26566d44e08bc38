// Package agents sets a sandbox up for the terminal agents, and follows what they are doing.
package agents

import (
	"cmp"
	"context"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/internal/atomicfile"
	"paddock/backend/link"
	"paddock/backend/network/relay"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

// Feature is the agents of one sandbox.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	Access  agent.Access
	// Notes are what other features have to tell the model, in Markdown.
	Notes []func() string
	// Brings is told of each path inside to which a file of the person's set-up goes.
	Brings func(path string)

	// Runs counts the runs of the sandbox's own agent outside its terminal.
	Runs atomic.Int32

	writing  sync.Mutex // keeps two writers off the same file
	status   statuses
	open     sync.Once
	opened   *agentLog
	loggedIn atomic.Value // the ids of the agents that were last seen to have a login beside a key
}

func (f *Feature) log() *agentLog {
	f.open.Do(func() { f.opened = &agentLog{path: filepath.Join(f.Sandbox.Dir(), "agent-log.jsonl")} })
	return f.opened
}

// New implements sandbox.Feature.
func (f *Feature) New(request api.CreateSandbox, record *store.Sandbox) error {
	record.Agent, record.BuiltIn = cmp.Or(request.Agent, agent.Shell), request.BuiltIn
	record.Unattended = request.Unattended
	if _, err := agent.Find(record.Agent); err != nil {
		return err
	}
	if record.Agent != agent.Shell && !f.Sandbox.Can().Contain {
		return api.Errorf(api.CodeInvalid, "A terminal agent's commands can be checked only in a container.").
			Then("Use a container, or give the agent this sandbox's tools with `paddock mcp`.")
	}
	return nil
}

// Plan implements sandbox.Feature.
func (f *Feature) Plan(_ context.Context, c *sandbox.Change) error {
	c.Edit(func(r *store.Sandbox) { r.Unattended = *cmp.Or(c.Unattended, &r.Unattended) })
	return nil
}

// place is what an agent's files may say about the sandbox.
func (f *Feature) place() agent.Place {
	s, record := f.Sandbox, f.Sandbox.Record()
	place := agent.Place{Workdir: s.Workdir(), Env: f.Access.Environment(s.Name)}
	for _, folder := range record.Folders {
		place.Folders = append(place.Folders, api.Folder{Path: s.Inside(folder.Path), Mode: folder.Mode})
	}
	for name, value := range record.Env {
		place.Env = append(place.Env, name+"="+value)
	}
	place.Notes = agent.Notes(s.Name, place.Folders, record.NetMode(), s.Can().Apart)
	for _, notes := range f.Notes {
		place.Notes += notes()
	}
	var err error
	if place.MCPServers, err = s.Manager.Store.MCPServers(s.Name); err != nil {
		slog.Warn("a sandbox's agents get no MCP servers", "sandbox", s.Name, "error", err)
	}
	place.LoggedIn, _ = f.loggedIn.Load().([]string)
	place.NetworkEnv = slices.Concat(record.Packages.Env, relay.Environment(), []string{"BROWSER", "SSH_AUTH_SOCK"})
	return place
}

// Servers are the MCP servers in force, with their keys' placeholders.
func (f *Feature) Servers() []api.MCPServer { return f.place().Servers() }

// Apply implements sandbox.Feature.
func (f *Feature) Apply(ctx context.Context, l *sandbox.Link) error {
	f.CheckLogins(ctx, l)
	return nil
}

// folders are the agents' folders under /etc, each with its files.
type folders = map[string]map[string]string

// settings returns those that are mounted, and those that the guest writes.
// Other mounts take a new container, so only the sandbox's own agent has them, and the default one.
func settings(own string, place agent.Place) (mounted, written folders) {
	mounted, written = folders{}, folders{}
	for _, definition := range agent.Around(own) {
		kept, other := written, mounted
		if !definition.RootOwned && (definition.ID == own || definition.ID == agent.Default) {
			kept, other = mounted, written
		}
		for name, files := range definition.Settings(place) {
			kept[name] = files
			delete(other, name)
		}
	}
	return mounted, written
}

// Prepare implements sandbox.Feature.
func (f *Feature) Prepare(_ context.Context, spec *engine.Spec) error {
	if !f.Sandbox.Can().Contain {
		return nil
	}
	agent.Reload() // a definition of the person's may have changed
	mounted, _ := settings(f.Sandbox.Record().Agent, f.place())
	for _, name := range slices.Sorted(maps.Keys(mounted)) {
		spec.Mounts = append(spec.Mounts, engine.Mount{Source: f.source(name), Target: "/etc/" + name, ReadOnly: true})
	}
	return f.write(mounted)
}

func (f *Feature) source(name string) string { return filepath.Join(f.Sandbox.Dir(), "etc", name) }

// Rewrite brings the mounted settings up to date, for the next agent that starts.
func (f *Feature) Rewrite() {
	mounted, _ := settings(f.Sandbox.Record().Agent, f.place())
	if err := f.write(mounted); err != nil {
		slog.Warn("an agent's settings are out of date", "sandbox", f.Sandbox.Name, "error", err)
	}
}

func (f *Feature) write(mounted folders) error {
	f.writing.Lock()
	defer f.writing.Unlock()
	// First, since the settings name it.
	if s := f.Sandbox; s.Can().Contain {
		if err := s.Manager.Loader.PlaceHook(s.BootDir(), s.Record().Arch); err != nil {
			return err
		}
	}
	for name, files := range mounted {
		if err := mirror(f.source(name), files); err != nil {
			return err
		}
	}
	return nil
}

// mirror makes a folder hold just those files, for any uid to read. A running agent never sees half of one.
func mirror(folder string, files map[string]string) error {
	for name, text := range files {
		file := filepath.Join(folder, filepath.FromSlash(name))
		if old, err := os.ReadFile(file); err == nil && string(old) == text {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			return err
		}
		if err := atomicfile.WriteUnsynced(file, []byte(text), 0o644); err != nil { // each start checks it
			return err
		}
	}
	return fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		_, wanted := files[name]
		switch file := filepath.Join(folder, filepath.FromSlash(name)); {
		case err != nil || wanted:
			return err
		case entry.IsDir():
			return os.Chmod(file, 0o755)
		default:
			return os.Remove(file)
		}
	})
}

// Greet adds the settings that the guest writes, and brings the mounted ones up to date.
func (f *Feature) Greet(hello *link.Hello) error {
	if !f.Sandbox.Can().Contain {
		return nil
	}
	own, place := f.Sandbox.Record().Agent, f.place()
	mounted, written := settings(own, place)
	if err := f.write(mounted); err != nil { // as on a full disk, which must not cost the link
		slog.Warn("an agent's settings are out of date", "sandbox", f.Sandbox.Name, "error", err)
	}
	hello.Agents.Settings = map[string]string{}
	for folder, files := range written {
		for name, text := range files {
			hello.Agents.Settings[path.Join(folder, name)] = text
		}
	}
	for _, definition := range agent.Around(own) {
		maps.Copy(hello.Seeds, definition.Home(place))
		hello.Agents.Signs.Add(definition.Signs)
		for name, value := range definition.Env {
			if definition.ID == own {
				hello.Env = append(hello.Env, name+"="+value)
			}
		}
	}
	return nil
}

// Describe implements sandbox.Feature.
func (f *Feature) Describe(status sandbox.Status, described *api.Sandbox) {
	record := status.Record
	described.Agent, described.BuiltIn, described.Unattended = record.Agent, record.BuiltIn, record.Unattended
	if record.Status.State == "" || status.State == api.Unreachable {
		return
	}
	if described.AgentStatus = &record.Status; record.Status.Busy() && f.Sandbox.HasCard() {
		described.AgentStatus.State = api.AgentWaiting
	}
}
