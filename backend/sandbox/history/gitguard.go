package history

import (
	"context"
	"log/slog"
	"slices"
	"sync"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/folder/share"
	"paddock/backend/git/guard"
	"paddock/backend/sandbox"
)

// GitGuard has a sandbox's live folders guarded from before its start until no process of its is left, whether or not the link holds.
type GitGuard struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	Guard   *guard.Guard

	mu   sync.Mutex // holds up all callers of active until the guard knows
	idle bool
}

func (g *GitGuard) livePaths() (paths []string) {
	for _, folder := range g.Sandbox.Record().Folders {
		if folder.Mode == api.Live {
			paths = append(paths, folder.Path)
		}
	}
	return paths
}

// Loaded keeps the service from running what a container can write. Host isolation has no such border.
func (g *GitGuard) Loaded() {
	for _, path := range g.livePaths() {
		if g.Sandbox.Can().Contain {
			share.Distrust(path)
		}
	}
}

// Prepare leaves changes to the person until something runs in the sandbox.
func (g *GitGuard) Prepare(context.Context, *engine.Spec) error {
	if err := g.begin(); err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.idle = !g.runsUnasked(); g.idle {
		g.Guard.Idle(g.Sandbox.ID)
	}
	return nil
}

// runsUnasked reports whether programs of the sandbox's can run with no command: its containers, which restart by
// themselves, its git, which lists a copy's work, and its rmdir, which clears away mount points.
func (g *GitGuard) runsUnasked() bool {
	record := g.Sandbox.Record()
	return record.Containers || len(record.Unshared) > 0 ||
		slices.ContainsFunc(record.Folders, func(folder api.Folder) bool { return folder.Mode == api.Copy })
}

// active is called before each command, terminal and tool.
func (g *GitGuard) active() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.idle {
		g.Guard.Active(g.Sandbox.ID)
		g.idle = false
	}
}

func (g *GitGuard) begin() error {
	g.Loaded()
	return g.Guard.Begin(g.Sandbox.ID, g.Sandbox.Name, g.livePaths())
}

// Linked takes on a sandbox that is found running unguarded, as when the guard's own files were lost.
func (g *GitGuard) Linked(context.Context, *sandbox.Link) error {
	if !g.Guard.Holds(g.Sandbox.ID, g.livePaths()) {
		if err := g.begin(); err != nil {
			slog.Error("a sandbox's git hooks are not guarded", "sandbox", g.Sandbox.Name, "error", err)
		}
	}
	return nil
}

// Stopped takes a last look.
func (g *GitGuard) Stopped(bool) { g.Guard.End(g.Sandbox.ID) }

// Removed implements sandbox.Feature.
func (g *GitGuard) Removed(context.Context) error {
	g.Stopped(true)
	return nil
}

// during guards the folders while work writes in them, also if the sandbox is stopped.
func (g *GitGuard) during(work func()) { g.Guard.During(g.Sandbox.Name, g.livePaths(), work) }
