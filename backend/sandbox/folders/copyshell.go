package folders

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/folder/share"
	"paddock/backend/git/transfer"
	"paddock/backend/internal/bounded"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/caps"
)

var errNoGitInImage = errors.New("the sandbox's image has no git")

// inside runs programs on a copy, never on the computer: in the sandbox or, while that does not run, in a throw-away container.
// With outside, that container has the sandbox's own files too, which takes longer.
// Only with write can it change the copy.
func (f *Copies) inside(ctx context.Context, folder api.Folder, outside, write bool, use func(transfer.Run) error) error {
	s, status := f.Sandbox, f.Sandbox.Status()
	at, record, loader := s.Inside(folder.Path), status.Record, s.Manager.Loader
	use = f.inSync(ctx, folder, use)
	if away := f.away.Load(); status.Running() && (away == nil || !slices.Contains(*away, folder)) {
		return use(runIn(status.Link.Session, at, false))
	}
	on, err := s.Engine(ctx)
	if err != nil {
		return err
	}
	// Only this copy: another folder would come without its masks.
	mount := engine.Mount{Source: f.Source(folder), Target: at, ReadOnly: !write, Own: f.own()}
	task := launch.Task{Image: record.ImageID, Caps: caps.Of(record), Mounts: []engine.Mount{mount}}
	if !outside {
		err := loader.WithThrowaway(ctx, on, record.Arch, task, func(container launch.Throwaway) error {
			run := runIn(container.Session, at, false)
			if run(ctx, nil, io.Discard, "git", "--version") != nil {
				return errNoGitInImage
			}
			return use(run)
		})
		if !errors.Is(err, errNoGitInImage) { // the agent may have installed it
			return err
		}
	}
	return loader.WithFilesOf(ctx, on, record.Arch, s.Container(), task, func(container launch.Throwaway) error {
		return use(runIn(container.Session, at, false))
	})
}

// inSync lets programs see what the service has written to a copy, and the service what they write, where the two are mirrors.
func (f *Copies) inSync(ctx context.Context, folder api.Folder, use func(transfer.Run) error) func(transfer.Run) error {
	sync := func() error { return f.Sandbox.Manager.Engines.Sync(ctx, f.Source(folder), false) }
	return func(run transfer.Run) error {
		if err := sync(); err != nil {
			return err
		}
		return cmp.Or(use(run), sync())
	}
}

// own are the names of the folders that the sandbox keeps to itself.
func (f *Copies) own() []string {
	if f.Sandbox.Record().ShareDeps {
		return nil
	}
	return share.DependencyNames()
}

func (f *Copies) setAway(folders []api.Folder) (back func()) {
	f.away.Store(&folders)
	return func() { f.away.Store(nil) }
}

// AlterOver is a copy's Alter for a link that nobody else can use yet.
func (f *Copies) AlterOver(l *sandbox.Link, folder string) func(context.Context, func(transfer.Run) error) error {
	return func(ctx context.Context, use func(transfer.Run) error) error {
		shared, _ := f.Sandbox.Record().FolderAt(folder)
		return f.inSync(ctx, shared, use)(runIn(l.Session, f.Sandbox.Inside(folder), false))
	}
}

func (f *Copies) scrub(ctx context.Context, path string) error {
	s, record := f.Sandbox, f.Sandbox.Record()
	on, err := s.Engine(ctx)
	if err != nil {
		return err
	}
	return s.Manager.Loader.Scrub(ctx, on, record.Arch, launch.Task{Image: record.ImageID, Caps: caps.Of(record)}, path)
}

func runIn(session *link.Session, folder string, asRoot bool) transfer.Run {
	return func(ctx context.Context, input io.Reader, output io.Writer, argv ...string) error {
		argv = append([]string{"sh", "-c", `cd "$0" && exec "$@"`, folder}, argv...)
		var complaint bounded.Head
		code, err := session.Collect(ctx, link.Run{Argv: argv, Root: asRoot}, input, output, &complaint)
		if err == nil && code != 0 {
			err = fmt.Errorf("it failed inside: %s", cmp.Or(complaint.String(), fmt.Sprint("status ", code)))
		}
		return err
	}
}
