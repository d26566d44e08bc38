// Package software is what is installed in a sandbox: its image, and the add-ons on top of that.
package software

import (
	"context"
	"time"

	"paddock/backend/agent"
	"paddock/backend/api"
	"paddock/backend/engine"
	"paddock/backend/engine/image"
	"paddock/backend/engine/launch"
	"paddock/backend/sandbox"
	"paddock/backend/store"
)

const saveTimeout = 15 * time.Minute

// Image is a sandbox's image, and the package registries that it names. It comes after the features that switch add-ons.
type Image struct {
	sandbox.Hooks
	Sandbox *sandbox.Sandbox
	Images  *image.Manager
}

// New implements sandbox.Feature.
func (f *Image) New(request api.CreateSandbox, record *store.Sandbox) error {
	record.Image = request.Image
	return nil
}

// Fit fetches the image.
func (f *Image) Fit(ctx context.Context, _ api.CreateSandbox, record *store.Sandbox, on sandbox.Engine) (err error) {
	if record.Image, record.ImageID, err = f.find(ctx, on.Engine, *record, record.Image); err != nil {
		return err
	}
	record.AddOns = wantedAddOns(*record)
	record.ImageID, err = f.withAddOns(ctx, on.Engine, *record, record.ImageID)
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

func (f *Image) withAddOns(ctx context.Context, on engine.Engine, record store.Sandbox, id string) (string, error) {
	return f.Images.WithAddOns(ctx, on, id, wantedAddOns(record), record.Name)
}

// Linked reads the registries of a new sandbox, before any agent has run in it.
func (f *Image) Linked(ctx context.Context, l *sandbox.Link) error {
	s, record := f.Sandbox, f.Sandbox.Record()
	if record.Phase != store.Creating || !s.Can().Images {
		return nil
	}
	packages, err := f.Images.Packages(ctx, l.Session, record.ImageID)
	// The end of the creation stores it.
	if s.Note(func(r *store.Sandbox) { r.Packages = packages }); len(packages.Env) > 0 {
		s.MarkStale()
	}
	return err
}

// Describe implements sandbox.Feature.
func (f *Image) Describe(status sandbox.Status, described *api.Sandbox) {
	described.Image = status.Record.Image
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
	// The add-ons that the change brings go into the container that it has, if the image is otherwise the same.
	if err == nil && id != record.ImageID {
		var same string
		if same, err = f.withAddOns(ctx, on, c.Before.Record, id); same == record.ImageID {
			id = same
		} else if err == nil {
			id, err = f.withAddOns(ctx, on, record, id)
		}
	}
	if err != nil {
		return err
	}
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
		packages, err := f.Images.Packages(ctx, trial.Session, record.ImageID)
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
