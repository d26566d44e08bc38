package launch

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"paddock/backend/engine"
	"paddock/backend/link"
)

const roleThrowaway = "throwaway"

// Throwaway is a container that lives for one task.
type Throwaway struct {
	Name string
	// BootDir is the computer's side of link.BootDir.
	BootDir string
	Session *link.Session
	// Caps are the limits read back inside.
	Caps link.Caps
}

// Task describes a Throwaway.
type Task struct {
	Image string
	Caps  link.Caps
	Hello link.Hello
	// Mounts are what it sees of the computer.
	Mounts []engine.Mount
	// HomeOf names a sandbox's container, whose home it gets.
	HomeOf string
	// ToCommit is its Spec's, and Tell, which may be nil, hears why its start takes long.
	ToCommit bool
	Tell     func(why string)
	// Serve answers what the guest asks; nil answers nothing, and leaves it no network.
	Serve link.Handler
}

// WithThrowaway runs use in a new container, and removes it whatever happens.
func (l *Loader) WithThrowaway(ctx context.Context, eng engine.Engine, arch string, task Task, use func(Throwaway) error) error {
	if l.closing.Err() != nil || !l.busy.TryRLock() {
		return context.Canceled
	}
	defer l.busy.RUnlock()
	l.sweep(ctx, eng)
	name := "paddock-" + l.run + "-" + NewID()
	dir := filepath.Join(l.home.Data, roleThrowaway, name)
	defer os.RemoveAll(dir)
	mounts, err := l.WriteGuestFiles(dir, arch, "paddock")
	if err != nil {
		return err
	}
	// Not cancelled halfway, or the engine would finish making a container that nobody removes.
	steady, cancel := context.WithTimeout(context.WithoutCancel(ctx), 15*time.Minute)
	defer cancel()
	defer func() {
		cleanup, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		_ = eng.Remove(cleanup, name) // else the next sweep gets it
	}()
	var mounter *EarlyMounter
	if task.Serve != nil {
		mounter = l.StartMounter(ctx, eng, name, dir)
		defer mounter.Close()
	}
	err = eng.Run(steady, engine.Spec{
		Name: name, Image: task.Image, Hostname: "paddock", Labels: l.Labels(roleThrowaway),
		Mounts: append(mounts, task.Mounts...), HomeOf: task.HomeOf, Caps: task.Caps, ToCommit: task.ToCommit,
		Waiting: func(why string) error {
			if task.Tell != nil {
				task.Tell(why)
			}
			return cmp.Or(ctx.Err(), l.closing.Err())
		},
	})
	if err != nil {
		return err
	}
	task.Hello.UID, task.Hello.GID = Owner()
	task.Hello.Workdir = "/"
	var noRedirect error
	if mounter != nil {
		noRedirect = mounter.Redirect(ctx)
		mounter.Close()
	}
	session, caps, err := Connect(ctx, eng, name, dir, task.Hello, func(stream *link.Stream, request link.Request) error {
		switch {
		case request.Op == link.OpRedirect && noRedirect == nil:
			return stream.Reply(nil)
		case request.Op == link.OpRedirect:
			return noRedirect
		case task.Serve == nil:
			return nil
		}
		return task.Serve(stream, request)
	})
	if err != nil {
		return err
	}
	defer session.Close()
	defer context.AfterFunc(l.closing, func() { session.Close() })()
	return use(Throwaway{Name: name, BootDir: dir, Session: session, Caps: caps})
}

// WithFilesOf is WithThrowaway with the files and the home of a container that does not run.
func (l *Loader) WithFilesOf(ctx context.Context, eng engine.Engine, arch, container string, task Task, use func(Throwaway) error) error {
	snapshotter, err := engine.As[engine.Snapshotter](eng)
	if err != nil {
		return err
	}
	task.Image, task.HomeOf = l.ImageRef(roleThrowaway+"-"+NewID()), container
	steady, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Minute)
	defer cancel()
	if err := snapshotter.Snapshot(steady, container, task.Image, l.Labels(roleThrowaway)); err != nil {
		return err
	}
	defer eng.RemoveImage(steady, task.Image) //nolint:errcheck // else a cleaning finds it unused
	return l.WithThrowaway(ctx, eng, arch, task, use)
}

// Close ends the throw-away containers that are in use, and waits a while for their removal. It starts no more.
func (l *Loader) Close() {
	l.close()
	removed := make(chan struct{})
	go func() {
		l.busy.Lock()
		defer l.busy.Unlock()
		close(removed)
	}()
	select {
	case <-removed:
	case <-time.After(time.Minute): // the next service's sweep gets them
	}
}

// sweep removes the throw-away containers of a service that was killed.
func (l *Loader) sweep(ctx context.Context, eng engine.Engine) {
	names, _ := eng.Labelled(ctx, l.Labels(roleThrowaway))
	for _, name := range names {
		// The prefix matters: a container that the person starts from our image inherits its labels.
		if strings.HasPrefix(name, "paddock-") && !strings.HasPrefix(name, "paddock-"+l.run+"-") {
			_ = eng.Remove(ctx, name)
		}
	}
}
