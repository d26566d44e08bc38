package network

import (
	"context"
	"fmt"
	"log/slog"

	"paddock/backend/link"
	"paddock/backend/store"
)

// serveRedirect answers link.OpRedirect. No start waits for it.
func (f *Feature) serveRedirect(stream *link.Stream, _ link.Request) error {
	f.redirecting.Lock()
	defer f.redirecting.Unlock()
	left := stream.UntilPeerLeaves(f.Sandbox.Context())
	err := f.redirect(left)
	if err != nil && left.Err() != nil {
		return link.ErrBroken
	}
	if f.noteRedirect(err); err != nil {
		slog.Warn("a sandbox's connections are not redirected", "sandbox", f.Sandbox.Name, "why", err)
		return err
	}
	return stream.Reply(nil)
}

func (f *Feature) redirect(ctx context.Context) error {
	s := f.Sandbox
	on, err := s.Engine(ctx)
	if err != nil {
		return err
	}
	// Twice, since an engine that stumbles once would cost the sandbox its network until the next start.
	for range 2 {
		if err = ctx.Err(); err != nil {
			break
		}
		if err = s.Manager.Loader.Redirect(ctx, on, s.Container(), s.BootDir()); err == nil {
			break
		}
	}
	return err
}

// noteRedirect stores how it went, since a guest asks only once and may outlive this service.
func (f *Feature) noteRedirect(failure error) {
	problem := ""
	if failure != nil {
		problem = fmt.Sprintf("%.300s", failure)
	}
	if problem == f.Sandbox.Record().NetProblem {
		return
	}
	if edit := func(r *store.Sandbox) { r.NetProblem = problem }; f.Sandbox.Save(edit) != nil {
		f.Sandbox.Note(edit)
	}
}

// awaitRedirect keeps a mounter from being made for a sandbox that has gone.
func (f *Feature) awaitRedirect() {
	f.redirecting.Lock()
	defer f.redirecting.Unlock()
}
