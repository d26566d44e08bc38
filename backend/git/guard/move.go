package guard

import (
	"crypto/rand"
	"maps"
	"slices"

	"paddock/backend/internal/subpath"
)

// Move gives a folder its new path in all that the guard knows for one sandbox: its hold, what the person
// trusts there, and the questions that wait. It may be repeated.
func (g *Guard) Move(id, name, from, to string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.ctx.Err(); err != nil || from == to {
		return err
	}
	rename := func(path string) string {
		if subpath.Within(from, path) {
			return to + path[len(from):]
		}
		return path
	}
	g.state.move(id, from, to, rename)
	for _, r := range slices.Collect(maps.Values(g.records)) {
		if r.Sandbox != name || r.Folder != from {
			continue
		}
		next := r.renamed(rename)
		if err := g.file(next); err != nil {
			delete(g.records, next.ID)
			return errNotSaved(err)
		}
		g.drop(r)
	}
	g.showCards()
	if err := g.releaseUnused(); err != nil {
		return errNotSaved(err)
	}
	return nil
}

// Inspect takes a last look at a folder that a sandbox wrote to while the guard did not know where it was.
func (g *Guard) Inspect(name, folder string) {
	id := rand.Text()
	g.mu.Lock()
	g.state.Holders[id] = holder{Name: name, Folders: []string{folder}, Passing: true}
	g.mu.Unlock()
	g.End(id)
}

func (st *state) move(id, from, to string, rename func(string) string) {
	for _, former := range append(st.Formerly[from], from) {
		if former != to && !slices.Contains(st.Formerly[to], former) {
			st.Formerly[to] = append(st.Formerly[to], former)
		}
	}
	h, held := st.Holders[id]
	at := slices.Index(h.Folders, from)
	if !held || at < 0 {
		return
	}
	h.Folders = slices.Clone(h.Folders)
	h.Folders[at], st.Holders[id] = to, h
	for path, own := range maps.Clone(st.Own) {
		st.Own[rename(path)] = own
	}
	for path, was := range maps.Clone(st.Repositories) {
		st.Repositories[rename(path)] = was
	}
}

// formerPaths lists the paths that a file had before its shared folder was moved.
func (st *state) formerPaths(path string) (paths []string) {
	for folder, formers := range st.Formerly {
		for _, former := range formers {
			if subpath.Within(folder, path) {
				paths = append(paths, former+path[len(folder):])
			}
		}
	}
	return paths
}

// renamed returns the record with other paths, and the id that a survey gives it there.
func (r *record) renamed(to func(string) string) *record {
	next := *r
	next.Folder, next.Path, next.Parked, next.MovedTo, next.withdraw = to(r.Folder), to(r.Path), to(r.Parked), to(r.MovedTo), nil
	if next.ID = idOf(&item{path: next.Path, file: r.File, settings: r.Settings}); r.Kind == moved {
		next.ID = moveID(next.Path, next.MovedTo)
	}
	return &next
}
