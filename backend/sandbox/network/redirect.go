package network

import (
	"context"
	"fmt"
	"io"
	"log/slog"

	"paddock/backend/engine"
	"paddock/backend/link"
	"paddock/backend/store"
)

// Prepare starts the mounter that sets the network up.
func (f *Feature) Prepare(ctx context.Context, _ *engine.Spec) error {
	s := f.Sandbox
	if !s.Can().Relay {
		return nil
	}
	on, err := s.Engine(ctx)
	if err != nil {
		return err
	}
	f.redirecting.Lock()
	defer f.redirecting.Unlock()
	f.mounter.Close() // of a start that the engine left unanswered
	f.mounter, f.redirected = s.Manager.Loader.StartMounter(ctx, on, s.Container(), s.BootDir()), false
	return nil
}

// Started sets the network up while the guest is being linked.
func (f *Feature) Started() {
	if !f.Sandbox.Can().Relay {
		return
	}
	f.redirecting.Lock()
	go func() {
		defer f.redirecting.Unlock()
		f.redirected = f.mounter.Redirect(f.Sandbox.Context()) == nil // else the guest's request tries again, and tells why
	}()
}

// TakeMounter hands over the mounter that has set the network up, to a feature that is linked before this one. It may be nil.
func (f *Feature) TakeMounter() io.ReadWriteCloser {
	f.redirecting.Lock()
	defer f.redirecting.Unlock()
	if !f.redirected {
		f.mounter.Close() // it has not been told its sandbox
	}
	return f.mounter.Take()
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

// awaitRedirect returns once no mounter is setting the network up, and ends the one that nobody has taken.
func (f *Feature) awaitRedirect() {
	f.redirecting.Lock()
	defer f.redirecting.Unlock()
	f.mounter.Close()
}
