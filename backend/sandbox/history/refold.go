package history

import (
	"context"
	"slices"

	"paddock/backend/api"
	"paddock/backend/folder/undo"
)

// Refold has change give a sandbox that runs other folders, and then protects them as a start would: they are followed,
// guarded and in a checkpoint. The sandbox must see neither those that are joining nor those that it loses.
func (f *Feature) Refold(ctx context.Context, joining []api.Folder, change func() error) error {
	if err := f.Places.check(); err != nil {
		return err
	}
	var sources []string
	for _, folder := range joining {
		sources = append(sources, f.Copies.Source(folder))
	}
	defer f.follow()
	err := f.Work().Refold(ctx, sources, func() ([]undo.Folder, error) {
		if err := change(); err != nil {
			return nil, err
		}
		if err := f.Places.use(); err != nil {
			return nil, err
		}
		return f.Work().Folders, f.Git.refold()
	})
	if err != nil || !slices.ContainsFunc(f.Work().Folders, func(folder undo.Folder) bool { return slices.Contains(sources, folder.Source) }) {
		return err
	}
	return f.Work().Exposed()
}

// refold guards the folders that are live now, and takes a last look at the others.
func (g *GitGuard) refold() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	err := g.begin()
	if g.idle = g.idle && !g.runsUnasked(); g.idle {
		g.Guard.Idle(g.Sandbox.ID)
	}
	return err
}
