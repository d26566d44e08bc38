package cleanup

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"paddock/backend/api"
)

// survey is all that a data folder keeps at one moment.
type survey struct {
	items     []*item
	problems  []api.Error
	sandboxes []held
	sites     []*contents
	effort
	// unmeasured says why some sizes are too small.
	unmeasured error
}

// effort is what a survey does beyond listing.
type effort struct {
	meter meter
	// hurried is for one that nothing is removed by.
	hurried bool
}

// held is a sandbox with its item.
type held struct {
	Sandbox
	item *item
}

var kindOrder = []api.StoredKind{
	api.StoredSandbox, api.StoredWorkspace, api.StoredLeftover, api.StoredImage, api.StoredSetup, api.StoredLogin,
	api.StoredCheckpoints, api.StoredEngine,
}

func idOf(kind api.StoredKind, identity string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(string(kind)+" "+identity)))
}

func (s *survey) add(kind api.StoredKind, identity string, it *item) *item {
	it.Kind, it.ID = kind, idOf(kind, identity)
	s.items = append(s.items, it)
	return it
}

func (c *Cleaner) survey(ctx context.Context, endpoint string, how effort) (*survey, error) {
	s := &survey{effort: how, problems: []api.Error{}}
	used, noEndpoints := c.Engines.list()
	fetched, noFetched := c.Images.Fetched()
	settings, noSettings := c.Store.Settings()
	if err := cmp.Or(noEndpoints, noFetched, noSettings); err != nil {
		return nil, err
	}
	c.visitEngines(ctx, s, used, endpoint)
	// After the engines, so that nothing of a sandbox that is made meanwhile passes for a leftover.
	for _, sandbox := range c.Sandboxes.Holdings() {
		it := &item{wanted: "Only a full cleaning removes sandboxes.", precious: true}
		it.Name, it.Detail = sandbox.Name, string(sandbox.State)
		it.remove = func(_ context.Context, force bool) error { return c.Sandboxes.Remove(sandbox.Name, force) }
		for _, folder := range sandbox.Copies {
			it.Size += s.meter.folder(folder)
		}
		s.sandboxes = append(s.sandboxes, held{sandbox, s.add(api.StoredSandbox, sandbox.ID, it)})
	}
	for _, at := range s.sites {
		c.sortImages(ctx, s, at, c.sortContainers(s, at), fetched, settings.BaseImage)
	}
	c.sortWorkspaces(s)
	c.sortSetups(s)
	if err := c.sortCheckpoints(s); err != nil {
		s.problems = append(s.problems, *api.AsError(err))
	}
	slices.SortStableFunc(s.items, func(a, b *item) int {
		return cmp.Or(slices.Index(kindOrder, a.Kind)-slices.Index(kindOrder, b.Kind), strings.Compare(a.Name, b.Name))
	})
	return s, ctx.Err()
}

// visitEngines also tries the default engine, whose absence is no problem unless it was used.
func (c *Cleaner) visitEngines(ctx context.Context, s *survey, used []string, extra string) {
	var needed []string
	for _, sandbox := range c.Sandboxes.Holdings() {
		if sandbox.Container != "" {
			needed = append(needed, sandbox.Endpoint)
		}
	}
	for _, endpoint := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(used, needed, []string{"", extra})))) {
		err := c.visit(ctx, s, endpoint)
		if err == nil || endpoint == "" && !slices.Contains(used, "") && !slices.Contains(needed, "") {
			continue
		}
		problem := *api.AsError(err)
		problem.Message = "What Paddock keeps in one engine is not known. " + problem.Message
		s.problems = append(s.problems, problem)
		if slices.Contains(used, endpoint) && !slices.Contains(needed, endpoint) {
			it := &item{remove: func(context.Context, bool) error { return c.Engines.note(endpoint, false) }}
			it.Name, it.Detail = cmp.Or(endpoint, "default"), "It does not answer. If it is gone for good, remove it from this list."
			s.add(api.StoredEngine, endpoint, it)
		}
	}
}

func (c *Cleaner) sortCheckpoints(s *survey) error {
	checkpoints := c.Sandboxes.CheckpointStore()
	folders, err := checkpoints.StoredFolders()
	for _, stored := range folders {
		if at := slices.IndexFunc(s.sandboxes, func(h held) bool { return slices.Contains(h.Copies, stored.Path) }); at >= 0 {
			s.sandboxes[at].item.Size += s.meter.folder(stored.Dir) // a copy's history goes with it
			continue
		}
		it := &item{precious: true, remove: func(context.Context, bool) error { return checkpoints.Forget(stored.Path) }}
		it.Name, it.Size, it.Detail = stored.Path, s.meter.folder(stored.Dir), fmt.Sprint(stored.Checkpoints, " checkpoints")
		if stored.Checkpoints == 1 {
			it.Detail = "1 checkpoint"
		}
		for _, sandbox := range s.sandboxes {
			if slices.Contains(sandbox.Folders, stored.Path) {
				it.users = append(it.users, sandbox.item)
			}
		}
		s.add(api.StoredCheckpoints, stored.Path, it)
	}
	return err
}
