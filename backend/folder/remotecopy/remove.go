package remotecopy

import (
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/folder/copies"
)

// What is kept for a sandbox that was removed from elsewhere goes once it is this old.
const staleAfter = 7 * 24 * time.Hour

// Remove deletes a sandbox. Its server refuses while work is not applied, and is first told what has been.
func (s Sandbox) Remove(ctx context.Context, force bool) error {
	stale, err := s.candidates()
	if err == nil && !force {
		var v view
		if v, err = s.look(ctx); err == nil {
			err = syncApplied(ctx, v.set(nil))
		}
	}
	if err == nil {
		err = s.server.Call(ctx, http.MethodDelete, s.path("?force="+strconv.FormatBool(force)), nil, nil)
	}
	if err != nil {
		return err
	}
	s.tidy(ctx, stale)
	return s.remember(nil, false, nil)
}

// syncApplied finds what has come back by any means, and tells the server. After an undo that it has not heard of, it would let work go.
func syncApplied(ctx context.Context, set copies.Set) error {
	for _, c := range set.Copies {
		_ = c.List(ctx, false, &api.Pending{}) // the server meets the same problem, and refuses
		if err := c.Remote().Tell(ctx); err != nil {
			return err
		}
	}
	return nil
}

// candidates are the entries that may be of no use once a request about this sandbox is done.
func (s Sandbox) candidates() ([]entry, error) {
	return s.registry.where(true, func(e entry) bool {
		return strings.EqualFold(e.Remote, s.remote) && (strings.EqualFold(e.Sandbox, s.name) || time.Since(e.Time) > staleAfter)
	})
}

// tidy forgets those of the entries that no sandbox has.
func (s Sandbox) tidy(ctx context.Context, entries []entry) {
	var all []api.Sandbox
	if len(entries) > 0 && s.server.Call(ctx, http.MethodGet, sandboxes, nil, &all) == nil { // else the next request does
		s.forget(slices.DeleteFunc(entries, func(e entry) bool { return slices.ContainsFunc(all, e.in) }))
	}
}

// forget deletes the mirrors first, so that none is ever without its entry.
func (s Sandbox) forget(entries []entry) {
	if len(entries) == 0 {
		return
	}
	for _, e := range entries {
		if err := (view{Sandbox: s}).copyOf(e, nil).Drop(context.Background()); err != nil {
			slog.Warn("the mirror of a copy is left", "folder", e.Folder, "error", err)
		}
	}
	err := s.registry.change(func(p *sentCopies) {
		p.Copies = slices.DeleteFunc(p.Copies, func(e entry) bool { return holds(entries, e) })
	})
	if err != nil {
		slog.Warn("a copy that is gone is still listed as sent", "error", err)
	}
}
