package diskcap

import (
	"context"
	"maps"

	"paddock/backend/api"
	"paddock/backend/internal/watch"
)

// sharedCount is the last count of the shared folders, which holds while their watchers report nothing.
type sharedCount struct {
	feeds []*watch.Feed
	// entries is nil unless the count still holds.
	entries map[key]entry
}

// unchanged comes before each survey. It is all or nothing, since a file with two names is counted in one folder.
func (c *sharedCount) unchanged(ctx context.Context, places []Place) bool {
	if c.feeds == nil {
		for _, place := range places {
			if place.Kind == api.DiskShared {
				feed := watch.Subscribe(place.Path, nil)
				context.AfterFunc(ctx, feed.Close)
				c.feeds = append(c.feeds, feed)
			}
		}
	}
	for _, feed := range c.feeds {
		if changes := feed.Take(); changes.All || len(changes.Paths) > 0 {
			c.entries = nil
		}
	}
	return c.entries != nil
}

// with adds the entries of the other places, which may be nil.
func (c *sharedCount) with(others map[key]entry) map[key]entry {
	all := maps.Clone(c.entries)
	maps.Copy(all, others)
	return all
}

// keep notes what a survey found in the shared folders. A hole can be filled through a memory map, of which no event tells.
func (c *sharedCount) keep(s survey) {
	if c.entries = nil; s.Holes >= large {
		return
	}
	c.entries = map[key]entry{}
	for key, found := range s.Entries {
		if found.Shared {
			found.Fresh, found.Unwritten = 0, 0
			c.entries[key] = found
		}
	}
}
