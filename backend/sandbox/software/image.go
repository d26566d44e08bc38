// Package software is what is installed in a sandbox: its image, and the add-ons and toolchains on top of that.
package software

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/image"
	"paddock/backend/engine/launch"
	"paddock/backend/sandbox"
	"paddock/backend/sandbox/folders"
	"paddock/backend/store"
)

const saveTimeout = 15 * time.Minute

// Image is a sandbox's image, and the package registries that it names. It comes after the features that switch add-ons.
type Image struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	Images  *image.Manager

	// compared are its toolchains against what its files asked for at its last start.
	compared atomic.Pointer[[]api.Toolchain]
}

// New implements sandbox.Feature.
func (f *Image) New(request api.CreateSandbox, record *store.Sandbox) error {
	if request.Devcontainer != nil && !f.Sandbox.Can().Images {
		return api.Errorf(api.CodeInvalid, "With host isolation, Paddock uses no devcontainer.").Then("Use a container.")
	}
	record.Image, record.NoToolchains = request.Image, request.NoToolchains
	return nil
}

// Fit fetches the image, unless a devcontainer may bring one.
func (f *Image) Fit(ctx context.Context, request api.CreateSandbox, record *store.Sandbox, on sandbox.Engine) (err error) {
	if request.Devcontainer == nil {
		record.Image, record.ImageID, err = f.find(ctx, on.Engine, *record, record.Image)
	}
	return err
}

// Install puts on the image what the sandbox's switches and its project call for.
func (f *Image) Install(ctx context.Context, request api.CreateSandbox) error {
	s := f.Sandbox
	if !s.Can().Images {
		return nil
	}
	on, err := s.Engine(ctx)
	if err != nil {
		return err
	}
	if s.Record().Folders[0].Sent != "" { // its files are nowhere else
		if err := sandbox.Of[*folders.Copies](s).Prepare(ctx, nil); err != nil {
			return err
		}
	}
	from := originOf(request.Image)
	if request.Devcontainer != nil {
		if from, err = f.useDevcontainer(ctx, on, request); err != nil {
			return err
		}
	}
	id, chains, err := f.complete(ctx, on, s.Record(), s.Record().ImageID, from)
	if err == nil { // the end of the creation stores it
		s.Note(func(r *store.Sandbox) { r.ImageID, r.AddOns, r.Toolchains = id, wantedAddOns(*r), chains })
	}
	return err
}

// find returns the image that ref names, pulled if need be. The empty ref is the one prepared for the sandbox's agent.
func (f *Image) find(ctx context.Context, on engine.Engine, record store.Sandbox, ref string) (name, id string, err error) {
	if ref != "" {
		id, err = f.Images.Ensure(ctx, on, ref, record.Name)
		return ref, id, err
	}
	definition, err := agent.Find(record.Agent)
	if err != nil {
		return "", "", err
	}
	return f.Images.ReadyFor(ctx, on, definition, record.Name)
}

// complete returns the image with the record's add-ons and toolchains. The add-ons lie beneath, where more projects share them.
func (f *Image) complete(
	ctx context.Context, on engine.Engine, record store.Sandbox, id string, from origin,
) (string, []api.Toolchain, error) {
	id, err := f.Images.WithAddOns(ctx, on, id, wantedAddOns(record), record.Name)
	if err != nil {
		return "", nil, err
	}
	return f.withToolchains(ctx, on, record, id, from)
}

// Linked reads the registries of a new sandbox, before any agent has run in it.
func (f *Image) Linked(ctx context.Context, l *sandbox.Link) error {
	s, record := f.Sandbox, f.Sandbox.Record()
	if record.Phase != store.Creating || !s.Can().Images {
		return nil
	}
	packages, err := f.packages(ctx, l.Session, record)
	// The end of the creation stores it.
	if s.Note(func(r *store.Sandbox) { r.Packages = packages }); len(packages.Env) > 0 {
		s.MarkStale()
	}
	return err
}

// Describe implements sandbox.Feature.
func (f *Image) Describe(status sandbox.Status, described *api.Sandbox) {
	described.Image, described.Toolchains = status.Record.Image, *cmp.Or(f.compared.Load(), &status.Record.Toolchains)
}

// Plan moves a sandbox to another image. Its home, with the agent's login and conversations, stays.
func (f *Image) Plan(ctx context.Context, c *sandbox.Change) error {
	record := c.Wanted
	switch {
	case c.Image == nil:
		return nil
	case !f.Sandbox.Can().Images:
		return api.Errorf(api.CodeInvalid, "A sandbox with host isolation has no image.").Then("Make another one, in a container.")
	}
	on, err := f.Sandbox.Engine(ctx)
	if err != nil {
		return err
	}
	ref, id, err := f.find(ctx, on, record, *c.Image)
	if err != nil {
		return err
	}
	// The add-ons that the change brings go into the container that it has, if the image is otherwise the same.
	layered := c.Before.Record
	if id == record.ImageID { // it has installed its own in its container
		layered.Containers, layered.Browser = false, false
	}
	base, from := id, originOf(*c.Image)
	id, chains, err := f.complete(ctx, on, layered, base, from)
	if err == nil && id != record.ImageID && !slices.Equal(wantedAddOns(layered), wantedAddOns(record)) {
		id, chains, err = f.complete(ctx, on, record, base, from)
	}
	if err != nil {
		return err
	}
	c.Edit(func(r *store.Sandbox) { r.Toolchains = chains })
	c.At(sandbox.Stored, func(context.Context) error { f.compared.Store(nil); return nil })
	if c.Edit(func(r *store.Sandbox) { r.Image, r.ImageID = ref, id }); id != record.ImageID {
		c.NewContainer = true
		c.RestartWarning = "With another image, the programs running in " + record.Name + " end, and what was installed outside its home " +
			"is gone. Its home, with logins and conversations, and its folders stay."
		c.At(sandbox.Trial, func(ctx context.Context) error { return f.try(ctx, c, on) })
	}
	return nil
}

// try uses a container of its own: that proves the image before the old one is given up, and the agent's home has no say in the answer.
func (f *Image) try(ctx context.Context, c *sandbox.Change, on engine.Engine) error {
	record := c.Wanted
	task := launch.Task{Image: record.ImageID}
	return f.Sandbox.Manager.Loader.WithThrowaway(ctx, on, record.Arch, task, func(trial launch.Throwaway) error {
		packages, err := f.packages(ctx, trial.Session, record)
		c.Edit(func(r *store.Sandbox) { r.Packages, r.AddOns = packages, wantedAddOns(record) })
		return err
	})
}

// Save stores the sandbox's system files as an image for new ones. It may be running.
func (f *Image) Save(request api.SaveImage) (saved api.SavedImage, err error) {
	s := f.Sandbox
	if !s.Can().Images {
		return saved, api.Errorf(api.CodeInvalid, "A sandbox with host isolation has no image to save.").Then("Use a container.")
	}
	defer s.Awake.Hold()()
	_, err = s.Do(func(*sandbox.Supervisor) error {
		ctx, cancel := context.WithTimeout(s.Context(), saveTimeout)
		defer cancel()
		on, err := s.Engine(ctx)
		if err == nil {
			saved, err = f.Images.Save(ctx, on, s.Container(), s.Record().ImageID, request)
		}
		return err
	})
	return saved, err
}
