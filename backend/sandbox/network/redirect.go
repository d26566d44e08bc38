package network

import (
	"log/slog"

	"paddock/backend/link"
)

// serveRedirect answers link.OpRedirect. No start waits for it.
func (f *Feature) serveRedirect(stream *link.Stream, _ link.Request) error {
	f.redirecting.Lock()
	defer f.redirecting.Unlock()
	s, left := f.Sandbox, stream.UntilPeerLeaves(f.Sandbox.Context())
	on, err := s.Engine(left)
	if err != nil {
		return err
	}
	// Twice, since an engine that stumbles once would cost the sandbox its network until the next start.
	for range 2 {
		if left.Err() != nil {
			return link.ErrBroken
		}
		if err = s.Manager.Loader.Redirect(left, on, s.Container(), s.BootDir()); err == nil {
			return stream.Reply(nil)
		}
	}
	if left.Err() == nil {
		slog.Warn("a sandbox's connections are not redirected", "sandbox", s.Name, "why", err)
	}
	return err
}

// awaitRedirect keeps a mounter from being made for a sandbox that has gone.
func (f *Feature) awaitRedirect() {
	f.redirecting.Lock()
	defer f.redirecting.Unlock()
}
