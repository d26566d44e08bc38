// Package host runs a guest on the computer itself. It isolates nothing.
package host

import (
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/home"
	"paddock/backend/link"
)

// GuestCommand is the hidden paddock command that serves as the guest.
const GuestCommand = "host-guest"

// Check says why this operating system has no host isolation, or returns nil.
func Check(goos string) error {
	if goos == "windows" {
		return api.Errorf(api.CodeInvalid, "Host isolation is not available on Windows.").Then("Use a container, or run Paddock inside WSL.")
	}
	return nil
}

// Runner is an engine.Runner whose guests are processes of their own, so that
// their terminals outlive the service.
type Runner struct {
	Home    home.Home
	Program string // paddock
}

// Run starts the guest.
func (r Runner) Run(ctx context.Context, spec engine.Spec) error {
	if err := Check(runtime.GOOS); err != nil {
		return err
	}
	running := func() bool {
		running, _ := r.Running(ctx, spec.Name)
		return running
	}
	if running() {
		return nil
	}
	socket, err := r.socket(spec.Name)
	if err != nil {
		return err
	}
	cmd := exec.Command(r.Program, GuestCommand, socket)
	cmd.Env = minimal(os.Environ())
	guest, err := r.Home.Spawn("host-guest", cmd)
	if err == nil {
		err = guest.Await(ctx, running)
	}
	if err != nil {
		return api.Errorf(api.CodeUnavailable, "The sandbox's process did not start: %v.", err).Then("Run `paddock quit`, and try again.")
	}
	return nil
}

// minimal keeps the variables that programs need, and so none that holds a key.
func minimal(environ []string) []string {
	return slices.DeleteFunc(environ, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !strings.HasPrefix(name, "LC_") &&
			!slices.Contains([]string{"PATH", "HOME", "USER", "LOGNAME", "SHELL", "LANG", "TZ", "TMPDIR"}, name)
	})
}

func (r Runner) socket(name string) (string, error) {
	return r.Home.Socket(name[strings.LastIndexByte(name, '-')+1:])
}

// Dial connects to the guest's socket.
func (r Runner) Dial(ctx context.Context, name string) (io.ReadWriteCloser, error) {
	socket, err := r.socket(name)
	if err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return nil, link.ErrBroken
	}
	return conn, nil
}

// Running reports whether the guest answers.
func (r Runner) Running(ctx context.Context, name string) (bool, error) {
	conn, err := r.Dial(ctx, name)
	if err == nil {
		conn.Close()
	}
	return err == nil, ctx.Err()
}

// Stop asks the guest to end, and waits until it has.
func (r Runner) Stop(ctx context.Context, name string) error {
	conn, err := r.Dial(ctx, name)
	if err != nil {
		return ctx.Err()
	}
	session, err := link.ServiceEnd(conn)
	if err != nil {
		return err
	}
	defer session.Close()
	_ = session.Call(ctx, link.OpShutdown, nil, nil) // it may end before its answer is out
	select {
	case <-session.Done():
		return nil
	case <-time.After(10 * time.Second):
		return api.Errorf(api.CodeUnavailable, "The sandbox's process does not end.").
			Then("End `paddock %s` in your system's process list.", GuestCommand)
	}
}

// Remove stops the guest, which keeps nothing.
func (r Runner) Remove(ctx context.Context, name string) error { return r.Stop(ctx, name) }
