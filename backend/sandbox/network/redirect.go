package network

import (
	"context"
	"fmt"
	"log/slog"

	"paddock/backend/link"
	"paddock/backend/store"
)

// Started sets the network up while the guest is being linked.
func (f *Feature) Started() {
	if !f.Sandbox.Can().Relay {
		return
	}
	f.redirecting.Lock()
	f.redirected = false
	go func() {
		defer f.redirecting.Unlock()
		_ = f.redirect(f.Sandbox.Context()) // the guest's request tries again, and tells why
	}()
}

// serveRedirect answers link.OpRedirect, which a guest repeats until some service has answered.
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
	if f.redirected {
		return nil
	}
	s := f.Sandbox
	on, err := s.Engine(ctx)
	if err != nil {
		return err
	}
	err = s.Manager.Loader.Redirect(ctx, on, s.Container(), s.BootDir())
	f.redirected = err == nil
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

// awaitRedirect returns once no mounter is setting the network up.
func (f *Feature) awaitRedirect() {
	f.redirecting.Lock()
	defer f.redirecting.Unlock()
}
