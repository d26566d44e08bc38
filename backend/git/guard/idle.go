package guard

import (
	"maps"
	"path/filepath"
	"slices"

	"paddock/backend/internal/subpath"
)

// Idle says that nothing runs in a sandbox whose folders are guarded. Until Active, what changes in them is the person's,
// unless another sandbox can have done it. A later service does not know this, and guards them.
func (g *Guard) Idle(id string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.setIdle(id, true)
}

// Active is called before anything runs in a sandbox that was idle.
func (g *Guard) Active(id string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.state.Holders[id].idle && g.ctx.Err() == nil {
		g.refresh(unhurried, unhurried)
		g.check(false) // takes in what the person has changed up to this moment
		g.setIdle(id, false)
	}
}

func (g *Guard) setIdle(id string, idle bool) {
	if h, held := g.state.Holders[id]; held {
		h.idle = idle
		g.state.Holders[id] = h
	}
}

// onlyPersons reports whether no sandbox can be writing at a path.
func (st *state) onlyPersons(path string) bool {
	for _, h := range st.Holders {
		if !h.idle && slices.ContainsFunc(h.Folders, func(folder string) bool { return subpath.Within(folder, path) }) {
			return false
		}
	}
	return true
}

// noteRepositories takes the repositories that no sandbox can have moved as they are now.
func (g *Guard) noteRepositories(s *survey) {
	before := maps.Clone(g.state.Repositories)
	maps.DeleteFunc(g.state.Repositories, func(path string, _ identities) bool { return g.state.onlyPersons(path) })
	for path, identity := range s.gitDirs {
		if identity != "" && filepath.Base(path) == ".git" && g.state.onlyPersons(path) {
			g.state.Repositories[path] = identities{Own: identity, Parent: g.disk.identity(filepath.Dir(path))}
		}
	}
	g.state.dirty = g.state.dirty || !maps.Equal(before, g.state.Repositories)
}
