// Package docker gives a sandbox a Docker of its own, which guest/dockerd runs inside.
package docker

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/launch"
	"paddock/backend/folder/mask"
	"paddock/backend/link"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/software"
	"paddock/backend/store"
)

var errHost = api.Errorf(api.CodeInvalid, "A sandbox with host isolation has no engine of its own: its commands reach this computer's.").
	Then("Use a container.")

// Feature is the engine inside one sandbox.
type Feature struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	AddOns  *software.AddOns
	Mounter mask.OpenMounter

	mu   sync.Mutex // guards last, and what it has found
	last *attempt
}

// attempt is one start of the engine, over one link.
type attempt struct {
	link  *sandbox.Link
	found api.InnerEngine
	// tried is closed once it is no longer starting.
	tried  chan struct{}
	cancel context.CancelFunc
}

// New implements sandbox.Feature.
func (f *Feature) New(request api.CreateSandbox, record *store.Sandbox) error {
	if record.Containers = request.Containers; record.Containers && !f.Sandbox.Can().Nest {
		return f.refusal()
	}
	return nil
}

func (f *Feature) refusal() error {
	if f.Sandbox.Can().Contain {
		return api.Errorf(api.CodeInvalid, "A sandbox on a cluster cannot run containers: that takes rights which its pod must not have.").
			Then("Use a sandbox on a computer or a server.")
	}
	return errHost
}

// Prepare gives the container the rights that an engine inside needs.
func (f *Feature) Prepare(_ context.Context, spec *engine.Spec) error {
	if !f.Sandbox.Record().Containers {
		return nil
	}
	const filter = "seccomp.json"
	folder := f.Sandbox.BootDir()
	spec.Nested, spec.FilterFile = true, filepath.Join(folder, filter)
	if err := launch.WriteFiles(folder, map[string]string{filter: engine.NestedFilter()}); err != nil {
		return err
	}
	return launch.WriteFiles(filepath.Join(folder, link.ProcFolder), nil)
}

// Linked starts the engine. Whoever creates a sandbox learns which parts of it work.
func (f *Feature) Linked(ctx context.Context, l *sandbox.Link) error {
	if record := f.Sandbox.Record(); record.Containers {
		if f.start(ctx, l); record.Phase == store.Creating {
			f.await(ctx)
		}
	}
	return nil
}

// start returns once Docker's socket takes connections, and tries the engine out in the background. A failure leaves the sandbox usable.
func (f *Feature) start(ctx context.Context, l *sandbox.Link) {
	watching, cancel := context.WithCancel(f.Sandbox.Context())
	now := &attempt{link: l, tried: make(chan struct{}), cancel: cancel}
	report := func(found api.InnerEngine) {
		f.mu.Lock()
		now.found = found
		f.mu.Unlock()
		f.Sandbox.Announce()
	}
	f.mu.Lock()
	if f.last != nil {
		f.last.cancel()
	}
	f.last, now.found.State = now, api.InnerStarting
	f.mu.Unlock()
	if err := f.raise(ctx, l); err != nil {
		report(failed(err))
		close(now.tried)
		return
	}
	go func() {
		defer cancel()
		found := try(watching, l.Session)
		report(found)
		if close(now.tried); found.State == api.InnerRunning {
			report(failed(awaitEnd(watching, l.Session)))
		}
	}()
}

func (f *Feature) raise(ctx context.Context, l *sandbox.Link) error {
	s, record := f.Sandbox, f.Sandbox.Record()
	if !slices.Contains(record.AddOns, software.DockerAddOn) {
		missing := api.Errorf(api.CodeUnavailable, "Docker is not installed in it yet.").
			Then("Try again with `paddock set %s --containers`.", s.Name)
		return cmp.Or(f.AddOns.Failure(), error(missing))
	}
	mounts := []link.Mount{{Folder: "/proc", Nesting: true}}
	for _, folder := range record.Folders {
		mounts = append(mounts, link.Mount{Folder: s.Inside(folder.Path), Nesting: true})
	}
	failures, err := mask.MountOnce(ctx, f.Mounter, mounts)
	if err != nil {
		return err
	}
	if len(failures) > 0 {
		return api.Errorf(api.CodeUnavailable, "%s cannot be made ready for containers (%s).", failures[0].Folder, failures[0].Cause).
			Then("They need Linux 5.12 or later under the engine.")
	}
	return startEngine(ctx, l.Session)
}

func (f *Feature) await(ctx context.Context) {
	f.mu.Lock()
	last := f.last
	f.mu.Unlock()
	if last != nil {
		select {
		case <-last.tried:
		case <-ctx.Done():
		}
	}
}

func (f *Feature) found(status sandbox.Status) api.InnerEngine {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case f.last != nil && f.last.link == status.Link && status.Pause == nil:
		return f.last.found
	case status.State == api.Preparing:
		return api.InnerEngine{State: api.InnerStarting}
	}
	return api.InnerEngine{State: api.InnerStopped}
}

// Describe implements sandbox.Feature.
func (f *Feature) Describe(status sandbox.Status, described *api.Sandbox) {
	if status.Record.Containers {
		described.Containers = new(f.found(status))
		described.Containers.Parts = append([]api.InnerPart{}, described.Containers.Parts...)
	}
}

// Plan switches the engine on or off; its images and volumes stay in the home either way. Switching it on again retries one that failed.
func (f *Feature) Plan(_ context.Context, c *sandbox.Change) error {
	if c.Containers == nil {
		return nil
	}
	on, was, found := *c.Containers, c.Before.Record.Containers, f.found(c.Before)
	if on {
		c.At(sandbox.Finished, func(ctx context.Context) error { f.await(ctx); return nil })
	}
	retries := on && was && c.Before.Running() && found.State != api.InnerStarting && !whole(found)
	switch {
	case on == was && !retries:
		return nil
	case !f.Sandbox.Can().Nest:
		return f.refusal()
	case on && c.Before.Running():
		f.AddOns.Want(c, software.DockerAddOn)
	}
	if c.NewContainer = c.NewContainer || on != was; retries {
		c.At(sandbox.Applied, func(ctx context.Context) error { f.start(ctx, c.Before.Link); return nil })
	}
	c.Edit(func(r *store.Sandbox) { r.Containers = on })
	return nil
}

// Notice tells an agent what it has.
func (f *Feature) Notice() string {
	if !f.Sandbox.Record().Containers {
		return ""
	}
	return notice
}
