package guard

import (
	"crypto/rand"
	"log/slog"
	"maps"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/place"
)

// Begin guards a sandbox's live folders from now until End, also through restarts
// of the service. What is in a folder now is the person's, unless another sandbox can have written it.
func (g *Guard) Begin(id, name string, folders []string) error {
	return g.hold(id, holder{Name: name, Folders: folders})
}

// During guards folders while work writes in them what an agent may have made. A
// checkpoint can hold a hook from the moment before that was set aside.
func (g *Guard) During(name string, folders []string, work func()) {
	id := rand.Text()
	if err := g.hold(id, holder{Name: name, Folders: folders, Passing: true}); err != nil {
		slog.Error("the git guard's state was not saved", "error", err) // a full disk must not bar an undo
	}
	defer g.End(id)
	work()
}

func (g *Guard) hold(id string, h holder) error {
	// Without the lock, so that a big tree keeps no other waiting.
	fresh := disk{}
	defer func() {
		for _, t := range fresh {
			t.close()
		}
	}()
	h.Identities = map[string]string{}
	for _, folder := range h.Folders {
		t, err := openTree(folder, g.subscribe)
		if err != nil && h.Passing {
			continue // the work may be to bring it back
		}
		if err != nil {
			return api.Errorf(api.CodeInvalid, "The folder %s cannot be watched for git hooks (%v).", folder, err).
				Then("Check the path and its permissions.")
		}
		t.refresh(0, unhurried)
		if fresh[folder] = t; !h.Passing {
			h.Identities[folder] = place.IdentityAt(folder)
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.ctx.Err(); err != nil {
		return err
	}
	g.lastLook(id)
	for folder, t := range fresh {
		fresh[folder], g.disk[folder] = g.disk[folder], t
		if fresh[folder] == nil {
			delete(fresh, folder)
		}
	}
	s := g.takeSurvey(g.state.onlyPersons)
	g.state.remember(s)
	g.noteRepositories(s)
	g.state.Holders[id] = h
	select {
	case g.wake <- struct{}{}:
	default:
	}
	if err := g.releaseUnused(); err != nil {
		return errNotSaved(err)
	}
	return nil
}

func errNotSaved(err error) error {
	return api.Errorf(api.CodeUnavailable, "Paddock cannot note the folder's git hooks (%v).", err).
		Then("Free some disk space, and try again.")
}

// Holds reports whether exactly these folders are guarded for a sandbox.
func (g *Guard) Holds(id string, folders []string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	h, found := g.state.Holders[id]
	return found && slices.Equal(h.Folders, folders)
}

// End takes a last look at the folders of a sandbox that has no processes left.
func (g *Guard) End(id string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.followers, id)
	if g.ctx.Err() == nil && g.lastLook(id) {
		delete(g.state.Holders, id)
		if err := g.releaseUnused(); err != nil {
			slog.Error("the git guard's state was not saved", "error", err)
		}
	}
}

func (g *Guard) lastLook(id string) bool {
	h, held := g.state.Holders[id]
	if held {
		// Nobody has said where a folder went, so what has its path may be a copy of it.
		clear(h.Identities)
		g.refresh(unhurried, unhurried)
		g.check(true)
	}
	return held
}

// releaseUnused forgets the folders that no sandbox holds any more, and saves the state.
func (g *Guard) releaseUnused() error {
	for folder, t := range g.disk {
		if _, closest := g.state.holding(folder); closest != folder {
			t.close()
			delete(g.disk, folder)
		}
	}
	maps.DeleteFunc(g.state.Own, func(path string, _ file) bool { return !g.state.held(path) })
	maps.DeleteFunc(g.state.Repositories, func(path string, _ identities) bool { return !g.state.held(path) })
	g.survey, g.state.dirty = nil, true
	return g.save()
}
