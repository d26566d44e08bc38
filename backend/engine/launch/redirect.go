package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"paddock/backend/engine"
	"paddock/backend/link"
)

// Redirect has a mounter lead a running container's outgoing TCP connections to its guest. It may be repeated.
func (l *Loader) Redirect(ctx context.Context, on engine.Engine, container, bootDir string) error {
	if own, can := on.(engine.Redirector); can {
		return own.Redirect(ctx, container)
	}
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	mounter, err := l.Mounter(ctx, on, container, bootDir)
	if err != nil {
		return err
	}
	defer mounter.Close()
	return redirect(ctx, mounter)
}

// uninterrupted is for the start of a mounter. Cancelled halfway, the engine would finish making a container that nobody starts.
func uninterrupted(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
}

var errSilentMounter = errors.New("the helper container does not answer")

func redirect(ctx context.Context, mounter io.ReadWriteCloser) error {
	defer context.AfterFunc(ctx, func() { mounter.Close() })()
	var failures []link.MountFailure
	if json.NewEncoder(mounter).Encode([]link.Mount{{Redirect: true}}) != nil || json.NewDecoder(mounter).Decode(&failures) != nil {
		return errSilentMounter
	}
	if len(failures) > 0 {
		return errors.New(failures[0].Cause)
	}
	return nil
}

// EarlyMounter is a mounter that starts beside its container, so that a start waits for one container and not for two in turn.
// It is for one goroutine at a time.
type EarlyMounter struct {
	container string
	started   chan struct{} // closed once the rest is set
	engine    engine.Mounter
	conn      io.ReadWriteCloser // nil if it did not start, or is closed or taken
	// again sets the network up with another mounter.
	again func(context.Context) error
}

// StartMounter starts one for a container that is about to run, and does not wait.
func (l *Loader) StartMounter(ctx context.Context, on engine.Engine, container, bootDir string) *EarlyMounter {
	m := &EarlyMounter{
		container: container, started: make(chan struct{}),
		again: func(ctx context.Context) error { return l.Redirect(ctx, on, container, bootDir) },
	}
	go func() {
		defer close(m.started)
		ctx, cancel := uninterrupted(ctx)
		defer cancel()
		if mounter, spec, err := l.planMounter(ctx, on, container, bootDir); err == nil {
			m.engine = mounter
			m.conn, _ = mounter.EarlyMounter(ctx, spec) // Redirect tries again, and tells why
		}
	}()
	return m
}

// Redirect is Loader.Redirect, once the container runs.
func (m *EarlyMounter) Redirect(ctx context.Context) error {
	if <-m.started; m.conn == nil {
		return m.again(ctx)
	}
	ctx, cancel := uninterrupted(ctx)
	defer cancel()
	pid, err := m.engine.FirstProcess(ctx, m.container)
	if err == nil {
		_, _ = fmt.Fprintln(m.conn, pid) // the next write fails too
		err = redirect(ctx, m.conn)
	}
	if err != nil {
		m.Close()
	}
	if errors.Is(err, errSilentMounter) { // the engine has removed it with an earlier container of that name
		return m.again(ctx)
	}
	return err
}

// Take hands the mounter over after Redirect, for further work. It returns nil if there is none, as a nil EarlyMounter does.
func (m *EarlyMounter) Take() (conn io.ReadWriteCloser) {
	if m != nil {
		<-m.started
		conn, m.conn = m.conn, nil
	}
	return conn
}

// Close ends the mounter, unless it was taken.
func (m *EarlyMounter) Close() {
	if conn := m.Take(); conn != nil {
		conn.Close()
	}
}
